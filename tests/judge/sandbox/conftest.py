import os
import shutil
import tempfile
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest

from tests.judge.sandbox.places import ORDINARY_UID, Place

USERS = ("root", "ordinary")
TIERS = ("namespaces", "landlock")


@pytest.fixture(scope="session")
def open_place():
    # Not under pytest's own folder, which another user cannot enter.
    base = Path(tempfile.mkdtemp(prefix="judgebox-tests-"))
    base.chmod(0o755)

    @cache
    def opened(user, tier):
        if user == "root" and os.geteuid() != 0:
            pytest.skip("this needs root")
        place = Place(user, tier, base / user)
        place.home.mkdir(exist_ok=True)
        if place.changes_user:
            os.chown(place.home, ORDINARY_UID, ORDINARY_UID)
        probe = place.start("-c", f"import judge; judge.open_sandbox(no_sandbox={tier == 'none'}).close()")
        cause = probe.communicate()[1]
        if probe.returncode != 0:
            pytest.skip(f"the tier {tier} is not available to the {user} user: {cause[-400:]}")
        return place

    yield opened
    shutil.rmtree(base)


@pytest.fixture(params=[(user, tier) for user in USERS for tier in (*TIERS, "none")], ids="-".join)
def place(request, open_place):
    return open_place(*request.param)


@pytest.fixture(params=[(user, tier) for user in USERS for tier in TIERS], ids="-".join)
def isolated(request, open_place):
    return open_place(*request.param)


@pytest.fixture
def unsandboxed(isolated):
    """The same user without isolation, to show that an escape would be noticed."""
    return replace(isolated, tier="none")
