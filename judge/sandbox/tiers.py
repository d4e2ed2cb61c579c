"""Finds the strongest isolation that works on this machine."""

import os
import sys

from judge.base.errors import InputError, SandboxError
from judge.model import Limits
from judge.sandbox.protocol import Command, Profile
from judge.sandbox.sandbox import Sandbox

ISOLATING_TIERS = ("namespaces", "landlock")

NOT_PROTECTED = {
    "namespaces": ("flaws in the kernel, and timing side channels",),
    "landlock": (
        "flaws in the kernel, and timing side channels",
        "whether a file exists, and its size and times (its content is protected)",
        "disk space, for the moment between two checks of the working folder",
    ),
    "none": ("anything: programs can read the answers and your files, and use the network",),
}
_WITHOUT_SANDBOX = "To run only code that you trust, pass --no-sandbox."


def open_sandbox(*, no_sandbox: bool = False) -> Sandbox:
    """The best tier, or the one that JUDGE_SANDBOX names. Only `no_sandbox` gives `none`."""
    if no_sandbox:
        from judge.sandbox.portable import PortableBackend

        return Sandbox("none", PortableBackend())
    wanted = os.environ.get("JUDGE_SANDBOX")
    if wanted == "none":
        raise InputError("JUDGE_SANDBOX=none is not enough to run code without isolation: pass --no-sandbox")
    if wanted and wanted not in ISOLATING_TIERS:
        raise InputError(f"JUDGE_SANDBOX={wanted}: unknown tier; choose {' or '.join(ISOLATING_TIERS)}")
    _check_prebuilt()
    causes = []
    for tier in (wanted,) if wanted else ISOLATING_TIERS:
        try:
            return open_tier(tier)
        except SandboxError as error:
            causes.append(f"  {tier}: {str(error).removeprefix('sandbox: ')}\n")
    raise SandboxError(
        f"no sandbox is available here.\n{''.join(causes)}"
        f"Use Linux 5.13 or later, with user namespaces or Landlock enabled. {_WITHOUT_SANDBOX}"
    )


def _check_prebuilt() -> None:
    """What every tier needs. Its failure is not the kernel's, so it must get no advice about that."""
    if sys.platform == "linux":
        from judge.sandbox import prebuilt

        try:
            prebuilt.launcher_path()
            prebuilt.filter_paths(Profile.SUBMISSION, mounts=True)
        except SandboxError as error:
            raise SandboxError(f"no sandbox is available here: {error}\n{_WITHOUT_SANDBOX}") from error


def open_tier(tier: str) -> Sandbox:
    """Open one of ISOLATING_TIERS, having seen it run a program."""
    if sys.platform != "linux":
        raise SandboxError("it needs Linux")
    from judge.sandbox.linux import LinuxBackend

    sandbox = Sandbox(tier, LinuxBackend(mounts=tier == "namespaces"))
    try:
        trial = sandbox.run(Command(("/bin/sh", "-c", ":"), Limits(cpu_seconds=10)))
        if not trial.ok:
            raise SandboxError(f"a trial program failed: {trial.stderr.decode(errors='replace').strip()}")
    except BaseException:
        sandbox.close()
        raise
    return sandbox
