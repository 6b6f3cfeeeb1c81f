"""A clock that moves only when it is told to, or when the code sleeps."""

from __future__ import annotations

import datetime
import queue  # noqa: F401  (it must bind the real clock before ours is in place)
import selectors
import sys
import threading
import time
from typing import Any, Callable

from .journal import journal
from .patches import Patches

# Evening in UTC and the next morning in ZONE, at the end of a leap February.
START = 1709238615.25
ZONE = "XYT-8"
_BOOT = START - 1_000_000


class Clock:
    def __init__(self) -> None:
        self.now = START
        self.per_read = 0.0

    def read(self) -> float:
        journal.asked.add("clock")
        self.now += self.per_read
        return self.now

    def sleep(self, seconds: float) -> None:
        if seconds < 0:
            raise ValueError("sleep length must be non-negative")
        if seconds:
            journal.record(f"sleep {round(float(seconds), 4)}")
        self.now += seconds

    def install(self, patches: Patches) -> None:
        patches.set(time, "time", self.read)
        patches.set(time, "time_ns", lambda: int(self.read() * 1000) * 1_000_000)
        for name in ("monotonic", "perf_counter", "process_time"):
            patches.set(time, name, lambda: self.read() - _BOOT)
            patches.set(time, f"{name}_ns", lambda: int((self.read() - _BOOT) * 1e9))
        patches.set(time, "sleep", self.sleep)
        for name in ("localtime", "gmtime", "ctime"):
            patches.set(time, name, self._defaulting_to_now(getattr(time, name)))
        strftime = time.strftime
        patches.set(time, "strftime", lambda layout, moment=None: strftime(layout, moment or time.localtime()))
        self._install_in_datetime(patches)
        self._install_in_event_loops(patches)

    def _defaulting_to_now(self, convert: Callable[[float], object]) -> Callable[..., object]:
        return lambda seconds=None: convert(self.read() if seconds is None else seconds)

    def _install_in_datetime(self, patches: Patches) -> None:
        def now(kind: Any, tz: Any = None) -> Any:
            return kind.fromtimestamp(self.read(), tz)

        def utcnow(kind: Any) -> Any:
            return now(kind, datetime.timezone.utc).replace(tzinfo=None)

        def today(kind: Any) -> Any:
            return kind.fromtimestamp(self.read())

        patches.set_on_builtin(datetime.datetime, "now", classmethod(now))
        patches.set_on_builtin(datetime.datetime, "utcnow", classmethod(utcnow))
        patches.set_on_builtin(datetime.date, "today", classmethod(today))

    def _install_in_event_loops(self, patches: Patches) -> None:
        select: Any = selectors.DefaultSelector.select
        threads = threading.active_count()

        def skip_ahead(selector: selectors.BaseSelector, timeout: float | None = None) -> Any:
            # With no timer, no thread and only its own wake-up socket to watch, an event loop has nothing to wait for.
            if timeout is None and threading.active_count() <= threads and len(selector.get_map()) == 1:
                caller = sys._getframe(1).f_globals["__name__"]
                if caller == "asyncio.base_events" and not select(selector, 0):
                    raise TimeoutError("it would wait for ever")
            if not timeout:
                return select(selector, timeout)
            ready = select(selector, 0)
            if not ready:
                # A little over, since at this magnitude a float cannot land on the timer exactly.
                self.sleep(timeout + 1e-6)
            return ready

        patches.set(selectors.DefaultSelector, "select", skip_ahead)


clock = Clock()
