"""One version of one module, loaded and ready to play scenarios."""

from __future__ import annotations

import gc
import json
import os
import signal
import sys
import traceback
from typing import Any

from xiyou_support.journal import journal
from xiyou_support.scene import Scene
from xiyou_support.world import World

from . import trace
from .guard import Guard
from .player import Player
from .sources import Sources
from .state import State
from .survey import Survey


class Session:
    def __init__(self, request: dict[str, Any]) -> None:
        os.chdir(request["project"])
        self._subject = Scene(
            request["name"], request["file"], roots=request["roots"], variables=request["variables"]
        ).subject
        self._request = request
        self._alarms = 0

    def open(self) -> str:
        """Returns the answer as JSON."""
        request, subject = self._request, self._subject
        try:
            self._sources = Sources(subject.project, request["file"], request["texts"])
        except (SyntaxError, ValueError, RecursionError) as error:
            return json.dumps({"failure": _explain(error, subject.project)})
        if "async " in request["texts"][request["file"]]:
            import asyncio  # noqa: F401  (once here, not in every fork)
        trace.install()
        self._sources.install()
        self._world = World(subject).__enter__()
        guard = Guard(self._world.folder, subject.project, request["allowNetwork"])
        guard.install()
        self._player = Player(self._world, subject, guard, request["alias"], request["imports"])
        signal.signal(signal.SIGVTALRM, lambda *_: trace.stop("slow"))
        signal.signal(signal.SIGALRM, self._on_alarm)
        found: dict[str, Any] = {"points": self._sources.points}
        try:
            self._load(fresh=False)
            found.update(hits=list(trace.hits), asked=sorted(journal.asked), survey=Survey(self._module).report())
        except BaseException as error:
            found["failure"] = _explain(error, subject.project)
        journal.asked.clear()
        # Keeps the collector from touching, and so copying, these pages in each fork.
        gc.freeze()
        return f'{{"tree":{self._sources.tree_json},{json.dumps(found)[1:]}'

    def show(self, hidden: list[str], computed: list[str]) -> None:
        Scene(self._subject.name, self._subject.file, hidden=hidden, computed=computed).show()

    def reorder_sets(self) -> None:
        self._sources.reorder_sets()
        self._player.reorder = True
        self._load(fresh=True)

    def play(self, scenario: list[list[Any]], *, patient: bool, detailed: bool) -> dict[str, Any]:
        self._alarms = 0
        steps = self._player.play(self._module, scenario, patient=patient, detailed=detailed)
        trace.most_turns = 10**9
        replaced = sys.modules.get(self._subject.name) is not self._module
        if self._state.restorable and replaced:
            self._put_modules_back()
        stateful = self._state.restore() or not self._state.restorable
        if not self._state.restorable:
            self._load(fresh=True)
        return {"steps": steps, "stateful": stateful}

    def _load(self, *, fresh: bool) -> None:
        self._module = self._world.load(fresh=fresh)
        self._modules = self._own_modules()
        self._state = State([self._module, *self._modules.values()])

    def _put_modules_back(self) -> None:
        for name in self._own_modules():
            del sys.modules[name]
        sys.modules.update(self._modules)

    def _own_modules(self) -> dict[str, Any]:
        return {name: module for name, module in sys.modules.items() if name.partition(".")[0] == self._subject.package}

    def _on_alarm(self, *_: object) -> None:
        self._alarms += 1
        if self._alarms > 3:  # the code swallows every exception
            os.kill(os.getpid(), signal.SIGPROF)
        trace.stop("slow")


def _explain(error: BaseException, project: str) -> str:
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename.startswith(project)]
    place = f" ({os.path.relpath(frames[-1].filename, project)}, line {frames[-1].lineno})" if frames else ""
    return f"{type(error).__name__}: {error}{place}".replace(project + os.sep, "")
