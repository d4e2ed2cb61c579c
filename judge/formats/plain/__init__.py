"""A folder of inputs and answers, perhaps with a judgebox.yaml."""

from judge.formats.format import Format

MANIFEST = "judgebox.yaml"
FORMAT = Format(
    config_files=(MANIFEST,),
    recognises=lambda folder: False,
    resembles=lambda folder, encoding: True,
    reader=f"{__name__}.reader:read_plain",
    writers={"plain": f"{__name__}.writer:as_plain"},
)
