import shutil
from pathlib import Path

import pytest


@pytest.fixture
def released(tmp_path):
    """A copy of what the release wrote."""
    return shutil.copytree(Path(__file__).with_name("ab6b4d5"), tmp_path / "released")


@pytest.fixture
def as_its_user(released):
    """The options that run a command in that copy, under its languages.toml."""
    return {"cwd": released, "env": {"XDG_CONFIG_HOME": str(released / "config")}}
