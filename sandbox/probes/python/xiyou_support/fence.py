"""Keeps a test inside its own folder, on a machine where the code finds more to touch than it did in the sandbox."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from typing import Any

from .patches import Patches

PROCESSES = frozenset(
    {"subprocess.Popen", "os.system", "os.exec", "os.posix_spawn", "os.fork", "os.forkpty", "os.kill", "os.killpg"}
)
# How many of an event's first arguments are paths that it changes.
CHANGES = {
    **dict.fromkeys(["os.remove", "os.rmdir", "os.mkdir", "os.chmod", "os.chown", "os.utime", "os.truncate"], 1),
    **dict.fromkeys(["os.setxattr", "os.removexattr", "os.chflags", "shutil.rmtree", "sqlite3.connect"], 1),
    **dict.fromkeys(["os.rename", "os.link", "os.symlink", "shutil.move"], 2),
}
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC


def changed_paths(event: str, args: tuple[Any, ...]) -> tuple[Any, ...]:
    """What an audit event is about to write to: paths, or descriptors."""
    return args[: 1 if event == "open" and args[2] & _WRITING else CHANGES.get(event, 0)]


def is_within(path: Any, folders: Sequence[str]) -> bool:
    real = os.path.realpath(os.fsdecode(path or ".")) + os.sep
    return any(real.startswith(folder + os.sep) for folder in folders)


class Fence:
    def __init__(self) -> None:
        self._writable: Sequence[str] = ()
        self._is_hooked = False

    def install(self, patches: Patches, writable: Sequence[str]) -> None:
        # An audit hook cannot be taken out again, so between tests it stands idle.
        if not self._is_hooked:
            self._is_hooked = True
            sys.addaudithook(self._audit)
        patches.set(self, "_writable", writable)

    def _audit(self, event: str, args: tuple[Any, ...]) -> None:
        if not self._writable:
            return
        if event in PROCESSES:
            raise PermissionError(f"a generated test may not start or signal a process ({event})")
        for path in changed_paths(event, args):
            if not isinstance(path, int) and not is_within(path, self._writable):
                raise PermissionError(f"a generated test may not change {path}, which is outside its folder")


fence = Fence()
