"""The standard streams, logs and warnings, caught."""

from __future__ import annotations

import io
import logging
import os
import sys
import warnings
import zlib
from typing import Any

from .describe import tidy
from .journal import add_entry, journal
from .patches import Patches

MOST_BYTES = 1 << 20


class _Pipe(io.BytesIO):
    # Of a flood, all but the start is kept only as a checksum.
    rest = 0
    reads = 0

    def write(self, data: Any) -> int:
        size = super().write(data)
        if self.tell() > MOST_BYTES:
            self.seek(MOST_BYTES)
            self.rest = zlib.crc32(super().read(), self.rest)
            self.seek(self.truncate(MOST_BYTES))
        return size

    def close(self) -> None:
        """Stays open: a module may hold on to a standard stream from one test to the next."""

    def read1(self, size: int | None = -1) -> bytes:
        journal.asked.add("stdin")
        self.reads += 1
        return super().read1(size)

    def read(self, size: int | None = -1) -> bytes:
        return self.read1(size)


class Console:
    def __init__(self) -> None:
        self._is_fed = self._was_read = False
        self._pipes = {name: _Pipe() for name in ("stdin", "stdout", "stderr")}
        self._streams = {
            name: io.TextIOWrapper(pipe, "utf-8", "backslashreplace", "\n", write_through=True)
            for name, pipe in self._pipes.items()
        }

    def install(self, patches: Patches) -> None:
        for name, stream in self._streams.items():
            patches.set(sys, name, stream)
            patches.set(sys, f"__{name}__", stream)
        pipes, read, write = list(self._pipes.values()), os.read, os.write
        patches.set(os, "read", lambda file, size: pipes[0].read(size) if file == 0 else read(file, size))
        patches.set(os, "write", lambda file, data: pipes[file].write(data) if file in (1, 2) else write(file, data))

    def reset(self) -> None:
        self._pipes["stdin"].reads, self._was_read = 0, False
        for name, stream in self._streams.items():
            setattr(sys, name, stream)
        if self._is_fed:
            self.feed("")

    def feed(self, text: str) -> None:
        self._is_fed = bool(text)
        pipe = self._pipes["stdin"]
        pipe.seek(0)
        pipe.truncate()
        pipe.write(text.encode("utf-8", "replace"))
        self._streams["stdin"].seek(0)

    def drain(self, into: dict[str, str]) -> None:
        # Only the first read counts: the later ones depend on buffering.
        if self._pipes["stdin"].reads and not self._was_read:
            into["stdin"], self._was_read = "is read", True
        for name in ("stdout", "stderr"):
            pipe = self._pipes[name]
            if pipe.tell():
                into[name] = tidy(pipe.getvalue().decode("utf-8", "backslashreplace") + str(pipe.rest or ""))
                pipe.rest = 0
                pipe.seek(0)
                pipe.truncate()
            if getattr(sys, name) is not self._streams[name]:
                into[f"sys.{name}"] = "left replaced"


class _LogRecorder(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        if record.name == "asyncio":
            return
        try:
            message = record.getMessage()
        except (TypeError, ValueError):  # logging swallows these too
            message = "<cannot be formatted>"
        error = record.exc_info[0] if record.exc_info else None
        cause = f" [{error.__name__}]" if error else ""
        add_entry(journal.logs, f"{record.levelname} {record.name}: {message}{cause}")


def catch_logs(patches: Patches) -> None:
    root = logging.getLogger()
    level = root.level
    patches.set(root, "handlers", [_LogRecorder()])
    root.setLevel(logging.DEBUG)
    patches.later(lambda: root.setLevel(level))


def catch_warnings(patches: Patches, module_file: str) -> None:
    def show(message: Warning | str, category: type[Warning], filename: str, *_: object) -> None:
        # These come from the interpreter, about how the code is written.
        if category in (ResourceWarning, SyntaxWarning) or "never awaited" in str(message):
            return
        blamed = "the module" if filename == module_file else "its caller"
        add_entry(journal.warnings, f"{category.__name__} at {blamed}: {message}")

    catcher = warnings.catch_warnings()
    catcher.__enter__()
    patches.later(lambda: catcher.__exit__(None, None, None))
    warnings.simplefilter("always")
    patches.set(warnings, "showwarning", show)


console = Console()
