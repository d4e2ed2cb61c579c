"""What Windows and macOS leave in a package's folders changes nothing."""

from testgen import build_package, verify_package
from tests.testgen.sum_package import contents, write_package

FOLDERS = ("", "input_validators/", "generators/", "submissions/accepted/", "data/secret/", "statement/")
JUNK = {
    folder + name: b"\0junk"
    for folder in FOLDERS
    for name in ("desktop.ini", "Thumbs.db", "._a.in", "__MACOSX/a.py")
}


def test_a_package_builds_and_verifies_as_if_it_were_not_there(tmp_path, sandbox):
    clean, littered = write_package(tmp_path / "a/sum"), write_package(tmp_path / "b/sum", JUNK)
    assert build_package(littered, sandbox).notices == build_package(clean, sandbox).notices == ()
    assert contents(littered) == contents(clean) | JUNK
    assert verify_package(littered, sandbox, time_scale=10).findings == ()
