"""Watches a run: which tests ran and how they ended, which files were executed, and which lines."""

from __future__ import annotations

import inspect
import os
import sys
import threading
from types import CodeType, FrameType, TracebackType
from typing import Any

from .protocol import Journal, Request

# Tracing makes a test many times slower, so one that runs this many lines goes on untraced, and shows nothing.
MOST_EVENTS = 300_000


class Witness:
    def __init__(self, request: Request, journal: Journal) -> None:
        self._journal = journal
        self._root = request["root"] + os.sep
        self._snapshot = request["snapshot"] + os.sep
        self._folder = os.path.basename(os.path.dirname(request["root"]))
        self._skip = set(request["skip"])
        self._only = set(request["only"])
        self._traced = set(request["trace"])
        self._files: dict[str, str | None] = {}
        self._arcs: set[tuple[str, int, int]] = set()
        self._events = 0
        # `sys.modules` would miss a module that is loaded by path, and anyone can write to it.
        sys.addaudithook(self._audit)

    def wants(self, test: str) -> bool:
        _, in_file, name = test.rpartition("::")
        if self._only and in_file and name not in self._only:
            return False
        return self._stable(test) not in self._skip

    def began(self, test: str) -> None:
        self._journal.record("began", id=self._stable(test))
        if self._traced:
            self._arcs, self._events = set(), 0
            threading.settrace(self._trace_call)
            sys.settrace(self._trace_call)

    def ended(self, test: str, outcome: str, message: str = "", raised_in: str | None = None) -> None:
        if self._traced:
            sys.settrace(None)
        arcs = list(self._arcs) if self._events <= MOST_EVENTS else []
        details = {"outcome": outcome, "message": message[-4000:], "raisedIn": raised_in, "arcs": arcs}
        self._journal.record("ended", id=self._stable(test), **details)
        self._arcs = set()

    def raised_in(self, trace: TracebackType | None) -> str | None:
        """The last file of the project that an exception passed through."""
        file = None
        while trace is not None:
            file = self._project_file(trace.tb_frame.f_code.co_filename) or file
            trace = trace.tb_next
        return file

    def _stable(self, test: str) -> str:
        """A parameter can put the copy's own path into an id."""
        return test.replace(self._folder, "run")

    def _project_file(self, filename: str) -> str | None:
        if filename not in self._files:
            path = filename if filename.startswith("<") else os.path.realpath(filename)
            self._files[filename] = path[len(self._root) :] if path.startswith(self._root) else None
        return self._files[filename]

    def _audit(self, event: str, arguments: tuple[object, ...]) -> None:
        if event == "exec" and isinstance(arguments[0], CodeType):
            file = self._project_file(arguments[0].co_filename)
            if file is not None:
                self._journal.record_from_any_process("executed", file=file)
            elif not arguments[0].co_filename.startswith("<"):
                path = os.path.realpath(arguments[0].co_filename)
                if path.startswith(self._snapshot):
                    self._journal.record_from_any_process("executedInSnapshot", file=path[len(self._snapshot) :])

    def _trace_call(self, frame: FrameType, _event: str, _argument: object) -> Any:
        file = self._project_file(frame.f_code.co_filename)
        # Importing runs every line at the top of a file or class, which says nothing about what those lines define.
        if file is None or file not in self._traced or not frame.f_code.co_flags & inspect.CO_OPTIMIZED:
            return None
        previous, raising = 0, False

        def trace_line(frame: FrameType, event: str, _argument: object) -> Any:
            """Records arcs between lines. 0 stands for a return, or for a start that no branch chose."""
            nonlocal previous, raising
            self._events += 1
            if self._events > MOST_EVENTS:
                sys.settrace(None)
            if event == "line":
                self._arcs.add((file, 0 if raising else previous, frame.f_lineno))
                previous, raising = frame.f_lineno, False
            elif event == "exception":
                raising = True
            elif event == "return" and not raising and not frame.f_code.co_name.startswith("<"):
                self._arcs.add((file, previous, 0))
            return trace_line

        return trace_line
