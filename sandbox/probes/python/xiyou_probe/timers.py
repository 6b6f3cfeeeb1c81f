"""Stops a step that takes too long. The timers tick throughout a batch, so that a step costs no system call."""

from __future__ import annotations

import os
import signal

from . import trace

TICK_SECONDS = 0.05
WALL_TICK_SECONDS = 1.0
# After this many attempts to stop it, the code is swallowing every exception.
MOST_STOPS = 5


class Timers:
    def __init__(self) -> None:
        self._seconds = 0.0
        self._ticks = self._wall_ticks = 0
        signal.signal(signal.SIGVTALRM, self._on_tick)
        signal.signal(signal.SIGALRM, self._on_wall_tick)

    def start(self, seconds: float) -> None:
        self._seconds = seconds
        self.next_step()
        signal.setitimer(signal.ITIMER_VIRTUAL, TICK_SECONDS, TICK_SECONDS)
        signal.setitimer(signal.ITIMER_REAL, WALL_TICK_SECONDS, WALL_TICK_SECONDS)
        self._postpone_the_end()

    def next_step(self) -> None:
        self._ticks = self._wall_ticks = 0

    def stop(self) -> None:
        for timer in (signal.ITIMER_VIRTUAL, signal.ITIMER_PROF, signal.ITIMER_REAL):
            signal.setitimer(timer, 0)

    def _on_tick(self, *_: object) -> None:
        self._ticks += 1
        self._postpone_the_end()
        self._stop_if(self._ticks - self._seconds / TICK_SECONDS)

    def _on_wall_tick(self, *_: object) -> None:
        self._wall_ticks += 1
        self._stop_if(self._wall_ticks - (2 + 4 * self._seconds) / WALL_TICK_SECONDS)

    def _stop_if(self, overdue: float) -> None:
        if overdue > MOST_STOPS:
            os.kill(os.getpid(), signal.SIGPROF)
        if overdue > 0:
            trace.stop("slow")

    def _postpone_the_end(self) -> None:
        """This signal has no handler, so it ends the process even in the middle of C code that never lets a tick in."""
        signal.setitimer(signal.ITIMER_PROF, 2 * self._seconds + 0.5)
