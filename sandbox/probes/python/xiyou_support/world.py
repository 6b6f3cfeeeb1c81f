"""Surroundings that are the same on every run, and that notice what is done to them."""

from __future__ import annotations

import contextlib
import decimal
import importlib
import itertools
import os
import signal
import sys
import tempfile
import time
from collections.abc import AsyncIterator, Awaitable, Iterator
from types import ModuleType
from typing import Any

from . import doubles
from .chance import chance
from .clock import START, ZONE, clock
from .describe import View, tidy
from .fence import fence
from .folder import UMASK, Folder
from .journal import journal
from .outputs import catch_logs, catch_warnings, console
from .patches import Patches
from .subject import Subject

# Calls come well after the import, so that a clock read too early shows.
SINCE_IMPORT = 90_000.0


class TookTooLong(BaseException):
    pass


class World:
    callback = staticmethod(doubles.callback)
    stub = staticmethod(doubles.stub)
    stream = doubles.Stream
    async_stream = doubles.AsyncStream

    def __init__(self, subject: Subject) -> None:
        self._subject = subject
        self._patches = Patches()
        self._entered: list[Any] = []
        self._loop: Any = None
        self._settings: dict[str, str] = {}

    def __enter__(self) -> World:
        patches = self._patches
        umask = os.umask(UMASK)
        patches.later(lambda: os.umask(umask))
        self.folder = Folder()
        cwd, environment = os.getcwd(), dict(os.environ)
        patches.later(self.folder.remove)
        patches.later(lambda: os.chdir(cwd))
        patches.later(lambda: _set_environment(environment))
        patches.later(self._close_loop)
        arithmetic = self._base_arithmetic = _decimal_settings()
        patches.later(lambda: _set_decimal_settings(arithmetic))
        self._base_environment = {"HOME": self.folder.path, "LANG": "C.UTF-8", "PATH": os.defpath, "TZ": ZONE}
        self._base_environment.update(
            {name: environment[name] for name in self._subject.variables if name in environment}
        )
        _set_environment(self._base_environment)
        self._base_variables = self._variables = _variables()
        self._before_import = (self._base_environment, arithmetic)
        os.chdir(self.folder.path)
        patches.set(tempfile, "tempdir", self.folder.temporary)
        patches.set(View, "package", self._subject.package)
        patches.set(
            View,
            "places",
            ((self.folder.path, "<cwd>"), (self.folder.temporary, "<tmp>"), (self._subject.project, "<project>")),
        )
        for part in (self._subject, clock, chance, console):
            part.install(patches)
        catch_logs(patches)
        catch_warnings(patches, self._subject.file)
        return self

    def __exit__(self, *_: object) -> None:
        self._patches.undo()

    def load(self, *, fresh: bool) -> ModuleType:
        self.reset()
        clock.now = START
        module = self._subject.load(fresh=fresh)
        # What the import put in the environment stays there.
        self._base_variables = _variables()
        self._base_environment = {os.fsdecode(name): os.fsdecode(value) for name, value in self._base_variables.items()}
        self._base_arithmetic = _decimal_settings()
        self.reset()
        return module

    def reset(self) -> None:
        self._entered.clear()
        self._settings.clear()
        self._close_loop()
        self.folder.clear()
        self._cwd = self.folder.path
        if _variables() != self._base_variables:
            _set_environment(self._base_environment)
        self._variables = self._base_variables
        clock.now, clock.per_read = START + SINCE_IMPORT, 0.0
        chance.reset()
        self._arithmetic = _set_decimal_settings(self._base_arithmetic)
        console.reset()
        console.drain({})
        for entries in (journal.calls, journal.logs, journal.warnings):
            entries.clear()

    def effects(self) -> dict[str, str]:
        """All that happened beside the result, since the last time that this was asked."""
        found: dict[str, str] = {}
        console.drain(found)
        listed = {
            "calls": journal.calls,
            "logs": journal.logs,
            "warnings": journal.warnings,
            "files": self.folder.changes(),
        }
        for name, entries in listed.items():
            if entries:
                found[name] = tidy("; ".join(entries))
                entries.clear()
        before, now = self._variables, _variables()
        if now != before:
            self._variables = now
            changed = sorted(name for name in {*before, *now} if before.get(name) != now.get(name))
            found["environment"] = tidy(
                "; ".join(f"{name.decode()}={os.environ.get(name.decode())!r}" for name in changed)
            )
        if self.folder.touched:
            with contextlib.suppress(OSError):
                if os.getcwd() != self._cwd:
                    self._cwd = os.getcwd()
                    found["working folder"] = tidy(self._cwd)
        arithmetic = _decimal_settings()
        if arithmetic != self._arithmetic:
            self._arithmetic = arithmetic
            found["decimal context"] = repr(arithmetic)
        moved = chance.change()
        if moved:
            found["random"] = moved
        return found

    # Setting the scene

    def file(self, name: str, content: str | bytes) -> str:
        """Makes a file, or a folder if the name ends in a slash. Returns its path."""
        return self.folder.write(name, content)

    def set_env(self, name: str, value: str) -> None:
        os.environ[name] = self._settings[name] = value
        self._variables = _variables()

    def type_in(self, text: str) -> None:
        console.feed(text)

    def seed(self, seed: int) -> None:
        chance.seed(seed)

    def advance_clock(self, seconds: float) -> None:
        clock.now += abs(seconds)

    def tick_on_each_read(self) -> None:
        clock.per_read = 1.0

    def deadline(self, seconds: float) -> None:
        """Fails the test once it has used this much processor time."""

        def expire(*_: object) -> None:
            raise TookTooLong(f"still running after {seconds} s")

        previous = signal.signal(signal.SIGVTALRM, expire)
        signal.setitimer(signal.ITIMER_VIRTUAL, seconds, 0.1)
        self._patches.later(lambda: signal.signal(signal.SIGVTALRM, previous))
        self._patches.later(lambda: signal.setitimer(signal.ITIMER_VIRTUAL, 0))

    def fence_in(self) -> None:
        fence.install(self._patches, self.folder.writable)

    def find(self, module: str, name: str) -> Any:
        found: Any = importlib.import_module(module)
        for part in name.split("."):
            found = getattr(found, part)
        return found

    def subclass(self, base: type, **methods: object) -> Any:
        """Fills in what a base class leaves to its users."""
        members = {name: staticmethod(method) if callable(method) else method for name, method in methods.items()}
        return type(base)(base.__name__, (base,), {**members, "__module__": base.__module__})

    # Acting as a caller

    def import_again(self) -> ModuleType:
        # What the first import left behind would hide that this one sets it.
        environment, arithmetic = self._before_import
        _set_environment({**environment, **self._settings})
        self._variables, self._arithmetic = _variables(), _set_decimal_settings(arithmetic)
        return self._subject.load(fresh=True)

    def run_as_script(self, args: list[str]) -> object:
        """Returns the exit status."""
        try:
            self._subject.run_as_script(args)
        except SystemExit as ending:
            return ending.code or 0
        return 0

    def take(self, items: Iterator[object] | AsyncIterator[object], most: int) -> list[object]:
        if isinstance(items, Iterator):
            return list(itertools.islice(items, most))

        async def collect() -> list[object]:
            taken: list[object] = []
            async for item in items:
                taken.append(item)
                if len(taken) == most:
                    break
            return taken

        return list(self.wait(collect()))

    def wait(self, awaitable: Awaitable[object]) -> Any:
        import asyncio

        async def outcome() -> object:
            return await awaitable

        self._loop = self._loop or asyncio.new_event_loop()
        return self._loop.run_until_complete(outcome())

    def enter(self, manager: Any) -> Any:
        """Opens a `with` block, which lasts until `leave`."""
        entered = manager.__enter__() if hasattr(manager, "__enter__") else self.wait(manager.__aenter__())
        self._entered.append(manager)
        return entered

    def leave(self, raising: type[BaseException] | None = None) -> bool:
        """Ends the innermost `with` block. Returns whether it swallowed the error."""
        if not self._entered:
            raise TypeError("no with block is open")
        manager = self._entered.pop()

        def close(*details: object) -> object:
            return (
                manager.__exit__(*details) if hasattr(manager, "__exit__") else self.wait(manager.__aexit__(*details))
            )

        if raising is None:
            close(None, None, None)
            return False
        failure = raising("the block failed")
        try:
            try:
                raise failure
            except raising:
                return bool(close(*sys.exc_info()))
        except raising as error:
            if error is not failure:
                raise
        return False

    def _close_loop(self) -> None:
        if self._loop:
            self._loop.close()
            self._loop = None


def _variables() -> dict[bytes, bytes]:
    """Copying os.environ itself decodes each entry, which is slow for something done on every call."""
    return dict(vars(os.environ)["_data"])


def _decimal_settings() -> tuple[int, str]:
    context = decimal.getcontext()
    return context.prec, context.rounding


def _set_decimal_settings(settings: tuple[int, str]) -> tuple[int, str]:
    context = decimal.getcontext()
    context.prec, context.rounding = settings
    return settings


def _set_environment(variables: dict[str, str]) -> None:
    os.environ.clear()
    os.environ.update(variables)
    time.tzset()
