"""Runs the module's doctests and the project's tests, and notes the calls that they make into the module."""

from __future__ import annotations

import ast
import contextlib
import dataclasses
import inspect
import json
import os
import sys
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any

from . import trace
from .encode import encode, type_key
from .guard import Guard
from .timers import Timers

MOST_SCENARIOS = 400
MOST_PER_FUNCTION = 60
MOST_STEPS = 8
MOST_NOVEL = 200
Step = dict[str, Any]


class Recorder:
    def __init__(self, module: ModuleType, project: str, timers: Timers) -> None:
        self._module, self._project, self._timers = module, project, timers
        self._calls: dict[str, Step] = {}
        # Past a function's share, a call is kept only if it turns out to reach new code.
        self._on_trial: tuple[Step, int] | None = None
        self._novel: list[Step] = []
        self._counts: dict[str, int] = {}
        # By id: the object, which must stay alive to keep its id, and what was done to it.
        self._histories: dict[int, tuple[object, list[Step]]] = {}

    def record(self, tests: list[str], has_pytest: bool) -> list[list[Step]]:
        os.chdir(self._project)
        sys.setprofile(self._on_event)
        # Whatever ends the tests early, time running out included, the calls so far are good.
        with contextlib.suppress(BaseException):
            self._run_doctests()
        with contextlib.suppress(BaseException):
            if tests:
                _run_tests(tests, has_pytest)
        return self._finish()

    def record_script(self, script: str, guard: Guard) -> list[list[Step]]:
        """Runs each statement alone, so that a wrong import or a failed assertion costs none of the later calls."""
        names = {**vars(self._module), "__name__": "__main__"}
        names.setdefault(self._module.__name__.rpartition(".")[2], self._module)
        guard.active = True
        sys.setprofile(self._on_event)
        with contextlib.suppress(BaseException):
            for statement in _statements(ast.parse(script).body):
                with contextlib.suppress(Exception, SystemExit):
                    exec(compile(ast.Module([statement], []), "<calls>", "exec"), names)  # noqa: S102
        guard.active = False
        return self._finish()

    def _finish(self) -> list[list[Step]]:
        sys.setprofile(None)
        self._timers.stop()
        self._end_trial()
        calls = [*self._novel, *self._calls.values()]
        scenarios = [[call] for call in calls] + [steps for _, steps in self._histories.values()]
        return list({json.dumps(scenario): scenario for scenario in scenarios}.values())

    def _run_doctests(self) -> None:
        if b">>>" in Path(self._module.__file__ or "").read_bytes():
            import doctest

            doctest.testmod(self._module)

    def _on_event(self, frame: FrameType, event: str, _: object) -> None:
        code, file = frame.f_code, self._module.__file__
        if event != "call" or code.co_filename != file or not frame.f_back or frame.f_back.f_code.co_filename == file:
            return
        if trace.stopped_for or len(self._calls) + len(self._histories) >= MOST_SCENARIOS:
            raise KeyboardInterrupt
        # A generator is "called" again each time that it resumes.
        if not code.co_flags & inspect.CO_NESTED and frame.f_lasti < 8:
            self._note(frame)

    def _end_trial(self) -> None:
        if self._on_trial and len(trace.hits) > self._on_trial[1] and len(self._novel) < MOST_NOVEL:
            self._novel.append(self._on_trial[0])
        self._on_trial = None

    def _note(self, frame: FrameType) -> None:
        self._end_trial()
        names, rest, keywords, values = inspect.getargvalues(frame)
        given = {name: values[name] for name in [*names, rest, keywords] if name in values}
        name = frame.f_code.co_name
        receiver = given.pop("self", None)
        owner = given.pop("cls", None)
        args = self._arguments(given, rest)
        if receiver is None:
            action = f"{type_key(owner)}.{name}" if isinstance(owner, type) else name
            step = {"id": 0, "action": action, "args": args}
            if self._is_wanted(action):
                self._calls[json.dumps(step)] = step
            else:
                self._on_trial = (step, len(trace.hits))
        elif name == "__init__":
            if self._is_wanted(type_key(type(receiver))):
                self._histories[id(receiver)] = (
                    receiver,
                    [{"id": 0, "action": type_key(type(receiver)), "args": args}],
                )
        else:
            _, steps = self._histories.get(id(receiver), (None, []))
            if 0 < len(steps) < MOST_STEPS:
                on = {"step": 0, "path": ""}
                steps.append({"id": len(steps), "action": f"{type_key(type(receiver))}.{name}", "on": on, "args": args})

    def _is_wanted(self, action: str) -> bool:
        self._counts[action] = self._counts.get(action, 0) + 1
        return self._counts[action] <= MOST_PER_FUNCTION

    def _arguments(self, given: dict[str, Any], rest: str | None = None) -> list[Step]:
        """One that cannot be written down is left out, for the search to make up."""
        encoded = {name: encode(list(value) if name == rest else value, self._made) for name, value in given.items()}
        return [{**value, "name": name} for name, value in encoded.items() if value]

    def _made(self, value: Any) -> Step | None:
        if id(value) in self._histories:
            return {"kind": "made", "action": type_key(type(value)), "items": self._histories[id(value)][1][0]["args"]}
        if dataclasses.is_dataclass(value) and not isinstance(value, type):
            fields = {field.name: getattr(value, field.name) for field in dataclasses.fields(value) if field.init}
            return {"kind": "made", "action": type_key(type(value)), "items": self._arguments(fields)}
        return None


def _statements(body: list[ast.stmt]) -> list[ast.stmt]:
    """With the bodies of test functions and classes in their place."""
    flat: list[ast.stmt] = []
    for node in body:
        if isinstance(node, (ast.FunctionDef, ast.ClassDef)) and node.name.lower().startswith("test"):
            flat += _statements(node.body)
        else:
            flat.append(node)
    return flat


def _run_tests(tests: list[str], has_pytest: bool) -> None:
    if has_pytest:
        os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
        options = [
            "-q",
            "-s",
            "--assert=plain",
            "--tb=no",
            "-p",
            "no:cacheprovider",
            "-p",
            "no:faulthandler",
            "-o",
            "addopts=",
        ]
        __import__("pytest").main([*options, "--continue-on-collection-errors", *tests])
        return
    import unittest

    for test in tests:
        with contextlib.suppress(Exception):
            sys.path.append(os.path.dirname(os.path.abspath(test)))
            unittest.main(module=None, argv=["unittest", test], exit=False)
