"""A folder of inputs and answers, perhaps with a judgebox.yaml."""

from pathlib import Path

from judge.formats.format import Format, holds

MANIFEST = "judgebox.yaml"


def _is_sinol(folder: Path) -> bool:
    """Its config.yml is neither Hydro's nor Luogu's, and is not read."""
    if not (holds(folder, "config.yml") and holds(folder, "in", "prog")) or holds(folder, "config.yaml"):
        return False
    from judge.formats.foreign import SINOL, config_at

    return config_at(folder / "config.yml") is SINOL


FORMAT = Format(
    config_files=(MANIFEST,),
    recognises=_is_sinol,
    resembles=lambda folder, encoding: True,
    reader=f"{__name__}.reader:read_plain",
    unanswered_reader=f"{__name__}.reader:read_with_unanswered",
    writers={"plain": f"{__name__}.writer:as_plain"},
)
