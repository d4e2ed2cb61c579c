"""as_user.py UID COMMAND...: for root, runs a command as an ordinary user.

Python or the checkout may lie in a folder that only root can enter. In a mount namespace of our own, each
such folder is covered by an open one that holds just what is needed.
"""

import ctypes
import os
import sys
from pathlib import Path

CLONE_NEWNS, MS_BIND, MS_REC, MS_PRIVATE = 0x20000, 0x1000, 0x4000, 0x40000
libc = ctypes.CDLL(None, use_errno=True)


def check(status):
    if status != 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))


def mount(source, target, kind, flags):
    check(libc.mount(os.fsencode(source), os.fsencode(target), kind, ctypes.c_ulong(flags), None))


def make_reachable(paths):
    closed = {parent for path in paths for parent in path.parents if not parent.stat().st_mode & 0o001}
    if not closed:
        return
    check(libc.unshare(CLONE_NEWNS))
    mount("none", "/", None, MS_REC | MS_PRIVATE)
    handles = {path: os.open(path, os.O_PATH) for path in paths if closed & set(path.parents)}
    for folder in closed:
        if not closed & set(folder.parents):
            mount("open", folder, b"tmpfs", 0)
    for path, handle in sorted(handles.items()):
        path.mkdir(parents=True, exist_ok=True)
        mount(f"/proc/self/fd/{handle}", path, None, MS_BIND | MS_REC)


if __name__ == "__main__":
    uid, *command = sys.argv[1:]
    rust = (Path.home() / ".cargo", Path.home() / ".rustup")
    needed = (Path(sys.prefix), Path(sys.base_prefix), Path(__file__).parents[3], *rust)
    make_reachable({path.resolve() for path in needed if path.exists()})
    os.setgroups([])
    os.setgid(int(uid))
    os.setuid(int(uid))
    os.execv(command[0], command)
