"""One version of one module, loaded and ready to play scenarios."""

from __future__ import annotations

import gc
import json
import os
import sys
import traceback
from collections.abc import Iterator
from time import time as real_time
from typing import Any

from xiyou_support.describe import View
from xiyou_support.journal import journal
from xiyou_support.scene import Scene
from xiyou_support.world import World

from . import trace
from .guard import Guard
from .player import Player
from .sources import Sources
from .state import State
from .survey import Survey
from .timers import Timers

# Turns of loops, and seconds on the processor, after which a step counts as not ending.
PATIENT = (2_000_000, 1.5)
LONGEST_BATCH_SECONDS = 5
HASTY_SECONDS = 0.2
RECORDING_SECONDS = 2.5


class Session:
    def __init__(self, request: dict[str, Any]) -> None:
        os.chdir(request["project"])
        self._subject = Scene(
            request["name"], request["file"], roots=request["roots"], variables=request["variables"]
        ).subject
        self._request = request

    def open(self) -> str:
        """Returns the answer as JSON."""
        request, subject = self._request, self._subject
        try:
            self._sources = Sources(subject.project, request["file"], request["texts"], request.get("companions", []))
        except (SyntaxError, ValueError, RecursionError) as error:
            return json.dumps({"failure": _explain(error, subject.project)})
        if "async " in request["texts"][request["file"]]:
            import asyncio  # noqa: F401  (once here, not in every fork)
        trace.install()
        self._sources.install()
        self._world = World(subject).__enter__()
        self._guard = guard = Guard(self._world.folder, subject.project, request["allowNetwork"])
        guard.install()
        self._timers = Timers()
        self._player = Player(self._world, subject, guard, self._timers, request["alias"], request["imports"])
        found: dict[str, Any] = {"points": self._sources.points}
        try:
            self._load(fresh=False)
            found.update(hits=list(trace.hits), asked=sorted(journal.asked), survey=Survey(self._module).report())
        except BaseException as error:
            found["failure"] = _explain(error, subject.project)
        journal.asked.clear()
        # Keeps the collector from touching, and so copying, these pages in each fork.
        gc.freeze()
        sources = self._sources
        return f'{{"tree":{sources.tree_json},"companions":{sources.companions_json},{json.dumps(found)[1:]}'

    def serve(self, request: dict[str, Any]) -> Iterator[object]:
        """Yields an answer for each scenario, or one with the recorded calls."""
        if "tests" in request:
            from .recorder import Recorder

            self._timers.start(RECORDING_SECONDS)
            recorder = Recorder(self._module, self._subject.project, self._timers)
            if "script" in request:
                yield recorder.record_script(request["script"], self._guard)
            else:
                yield recorder.record(request["tests"], request["hasPytest"])
            return
        # Another fork may have left files behind.
        self._world.folder.touched = True
        View.hidden, View.computed = frozenset(request["hidden"]), frozenset(request["computed"])
        if request["reorder"]:
            self._sources.reorder_sets()
            self._player.reorder = True
            self._load(fresh=True)
        most_turns, seconds = PATIENT if request["patient"] else (request["turns"], HASTY_SECONDS)
        self._timers.start(seconds)
        until = min(real_time() + LONGEST_BATCH_SECONDS, request["until"] or float("inf"))
        for scenario in request["scenarios"]:
            if real_time() > until and not request["patient"]:
                yield {"steps": [], "ended": "invalid"}
                continue
            if request["counts"]:
                checksums = self._player.sweep(self._module, scenario, request["counts"])
                self._timers.next_step()
                self._start_over()
                yield {"steps": [], "checksums": checksums}
                continue
            steps = self._player.play(self._module, scenario, most_turns, detailed=request["detailed"])
            self._timers.next_step()
            trace.most_turns = 10**9
            is_last = scenario is request["scenarios"][-1]
            played = {"steps": steps, "stateful": (is_last or not request["keepState"]) and self._start_over()}
            # A finaliser that waits swallows the stop, and would hang the saved test.
            is_stuck = trace.stopped_for == "slow" and steps and "cut" not in steps[-1]
            yield {**played, "steps": [], "ended": "slow"} if is_stuck else played
        self._timers.stop()

    def _start_over(self) -> bool:
        """Returns whether the module's state had changed."""
        replaced = sys.modules.get(self._subject.name) is not self._module
        if self._state.restorable and replaced:
            self._put_modules_back()
        stateful = self._state.restore() or not self._state.restorable
        if not self._state.restorable:
            self._load(fresh=True)
        return stateful

    def _load(self, *, fresh: bool) -> None:
        self._world.folder.is_watched, self._world.folder.touched = False, True
        self._module = self._world.load(fresh=fresh)
        self._world.folder.is_watched = True
        self._modules = self._own_modules()
        self._state = State([self._module, *self._modules.values()])

    def _put_modules_back(self) -> None:
        for name in self._own_modules():
            del sys.modules[name]
        sys.modules.update(self._modules)

    def _own_modules(self) -> dict[str, Any]:
        return {name: module for name, module in sys.modules.items() if name.partition(".")[0] == self._subject.package}


def _explain(error: BaseException, project: str) -> str:
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename.startswith(project)]
    place = f" ({os.path.relpath(frames[-1].filename, project)}, line {frames[-1].lineno})" if frames else ""
    return f"{type(error).__name__}: {error}{place}".replace(project + os.sep, "")
