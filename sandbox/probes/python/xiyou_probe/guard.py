"""Stops calls that reach outside their folder, and notes what the code looks for.

The sandbox is what holds such calls. This only makes sure that they count for nothing, and that none is saved
as a test, which users run without a sandbox.
"""

from __future__ import annotations

import json
import os
import re
import stat
import sys
from typing import Any

from xiyou_support.describe import View
from xiyou_support.fence import CHANGES, PROCESSES, changed_paths, is_within
from xiyou_support.folder import Folder
from xiyou_support.journal import journal

from . import trace
from .patterns import pattern_tree

_NETWORK = frozenset(
    f"socket.{name}"
    for name in ("connect", "bind", "sendto", "sendmsg", "getaddrinfo", "gethostbyname", "gethostbyaddr")
)
_LISTINGS = frozenset({"os.listdir", "os.scandir"})
_WATCHED = _NETWORK | PROCESSES | _LISTINGS | {"open", "os.chdir", *CHANGES}


class Guard:
    def __init__(self, folder: Folder, project: str, allow_network: bool) -> None:
        self.active = False
        self._writable = folder.writable
        self._folder = folder
        self._project = project
        self._allow_network = allow_network
        self._patterns: set[tuple[object, int]] = set()

    def install(self) -> None:
        sys.addaudithook(self._audit)
        get_variable, compile_pattern = type(os.environ).__getitem__, vars(re)["_compile"]

        def note_variable(environment: Any, name: Any) -> Any:
            if self.active and not _is_asked_by_the_world():
                journal.asked.add(f"env:{name}")
            return get_variable(environment, name)

        def note_pattern(pattern: Any, flags: int) -> Any:
            compiled = compile_pattern(pattern, flags)
            if (pattern, flags) not in self._patterns and len(self._patterns) < 60:
                caller = sys._getframe(2).f_globals.get("__name__", "")
                if caller.partition(".")[0] == View.package:
                    self._patterns.add((pattern, flags))
                    journal.asked.add("pattern:" + json.dumps(pattern_tree(compiled)))
            return compiled

        setattr(type(os.environ), "__getitem__", note_variable)  # noqa: B010
        vars(re)["_compile"] = note_pattern

    def _audit(self, event: str, args: tuple[Any, ...]) -> None:
        if event not in _WATCHED or not self.active:
            return
        self._folder.touched = True
        if event == "os.chdir":
            return
        if event in _NETWORK:
            if not self._allow_network:
                trace.stop("uses the network, which the sandbox refuses without --allow-network")
        elif event in PROCESSES:
            trace.stop("starts or signals another process")
        elif changed := changed_paths(event, args):
            if not all(self._inside(path, self._writable) for path in changed):
                trace.stop("writes outside its own folder, which the sandbox refuses")
        elif event == "open":
            self._note_read(args[0])
        elif not self._inside(args[0], (*self._writable, self._project)) and not _is_importing():
            trace.stop("lists a folder outside the project")

    def _note_read(self, path: Any) -> None:
        if isinstance(path, int):
            # A number taken for a path would read, and then close, one of the probe's own files.
            if not _is_own_descriptor(path):
                trace.stop("invalid")
        elif not os.path.isabs(path) and not os.path.exists(path) and ".." not in str(path):
            journal.asked.add(f"file:{os.fsdecode(path)}")

    def _inside(self, path: Any, folders: tuple[str, ...]) -> bool:
        if isinstance(path, int):
            return _is_own_descriptor(path)
        return is_within(path, folders)


def _first_frame_outside() -> Any:
    frame: Any = sys._getframe(1)
    while frame.f_globals is globals():
        frame = frame.f_back
    return frame


def _is_asked_by_the_world() -> bool:
    frame = _first_frame_outside()
    while frame.f_globals.get("__name__") in ("os", "collections.abc"):
        frame = frame.f_back
    # Each event loop asks whether to debug, which is no setting of the module's.
    return bool(frame.f_globals.get("__name__", "").startswith(("xiyou_support", "asyncio.")))


def _is_importing() -> bool:
    return "importlib" in _first_frame_outside().f_code.co_filename


def _is_own_descriptor(descriptor: int) -> bool:
    """Whether the code opened it. The probe's own are pipes, and one file without a name."""
    if _first_frame_outside().f_globals.get("__name__", "").partition(".")[0] != View.package:
        return True
    try:
        status = os.fstat(descriptor)
    except (OSError, OverflowError):
        return False
    return stat.S_ISREG(status.st_mode) and status.st_nlink > 0
