"""Plays a scenario, a few lines of Python, and reports what each step let a caller see."""

from __future__ import annotations

import ast
import contextlib
import dis
import errno
import functools
import importlib
import re
import traceback
import zlib
from types import CodeType, ModuleType
from typing import Any

import xiyou_support
from xiyou_support.checks import message_of
from xiyou_support.describe import ATOMS, class_name, describe
from xiyou_support.journal import journal
from xiyou_support.subject import Subject
from xiyou_support.world import World

from . import trace
from .encode import encode
from .guard import Guard
from .handles import handles
from .inner import inner_state
from .reorder import Reorderer
from .timers import Timers
from .watch import Watch

Report = dict[str, Any]
TELLS_ALL_EVERY = 7
TURNS_OF_A_SWEEP = 30_000
_RAISE = dis.opmap["RAISE_VARARGS"]
_MISUSE = (TypeError, AttributeError, NameError, UnboundLocalError)
_KINDS = {
    **{name: name for name in ("int", "float", "bool", "bytes", "list", "tuple", "set", "date", "datetime")},
    "str": "text",
    "dict": "map",
    "NoneType": "none",
    "Decimal": "decimal",
    "timedelta": "duration",
    "Stub": "stub",
    "Stream": "stream",
    "function": "callback",
    "StringIO": "file",
    "BytesIO": "file",
}
_WANTS = {"callable": "callback", "bytes-like": "bytes", "an integer": "int", "iterable": "list", "'items'": "map"}
_REFUSALS = (errno.EACCES, errno.EPERM, errno.EROFS, errno.ENETUNREACH)


class _Names(dict[str, Any]):
    """A scenario's variables. The libraries that it may name are imported on first use."""

    def __init__(self, imports: dict[str, str]) -> None:
        self._imports = imports

    def __missing__(self, name: str) -> object:
        module = importlib.import_module(self._imports[name])
        return getattr(module, name, module)


class Player:
    def __init__(
        self, world: World, subject: Subject, guard: Guard, timers: Timers, alias: str, imports: dict[str, str]
    ) -> None:
        self._world, self._subject, self._guard = world, subject, guard
        self._timers, self._alias, self._imports = timers, alias, imports
        self._globals = {**vars(xiyou_support), "world": world}
        self._seen: set[int] = set()
        self._played = 0
        self.reorder = False

    def play(self, module: ModuleType, scenario: list[list[Any]], most_turns: int, *, detailed: bool) -> list[Report]:
        self._world.reset()
        self._played += 1
        names = _Names(self._imports)
        names[self._alias] = module
        watch = Watch()
        reports = []
        for bindings, target, source in scenario:
            trace.most_turns = most_turns
            self._timers.next_step()
            try:
                report = self._step(names, watch, bindings, target, source)
            except trace.Stopped as stopped:  # while describing
                report = {"seen": {}, "hits": [], "cut": str(stopped)}
            if detailed:
                report["state"] = watch.texts
            reports.append(report)
            # What follows a misuse is no evidence.
            if "cut" in report or "misuse" in report:
                break
        return reports

    def sweep(self, module: ModuleType, scenario: list[list[Any]], counts: list[int]) -> list[int]:
        """A checksum of the outcome for each count, until its turns or its time are used up."""
        self._world.reset()
        self._timers.next_step()
        names = _Names(self._imports)
        names[self._alias] = module
        lines = [line for bindings, target, source in scenario for line in [*bindings, (target, source)]]
        source = "\n".join(f"{name} = _last = {code}" if name else code for name, code in lines)
        code = _compiled(source, "exec", self.reorder)
        checksums = []
        trace.turns, trace.most_turns, trace.stopped_for = 0, TURNS_OF_A_SWEEP, None
        self._guard.active = True
        with contextlib.suppress(BaseException):
            for names["_count"] in counts:
                try:
                    exec(code, self._globals, names)  # noqa: S102
                    outcome = describe(names.get("_last"))
                except Exception as error:
                    outcome = class_name(type(error))
                if trace.stopped_for:
                    break
                checksums.append(zlib.crc32(outcome.encode("utf-8", "replace")))
        self._guard.active, trace.most_turns, trace.stopped_for = False, 10**9, None
        return checksums

    def _step(self, names: _Names, watch: Watch, bindings: list[list[str]], target: str | None, source: str) -> Report:
        seen: dict[str, str] = {}
        report: Report = {"seen": seen}
        trace.hits.clear()
        trace.operands.clear()
        trace.turns, trace.stopped_for = 0, None
        result, bound = None, 0
        try:
            for name, expression in bindings:
                names[name] = self._evaluate(expression, names)
                hits = set(trace.hits)
                watch.add(name, names[name])
                trace.hits.intersection_update(hits)
                bound += 1
            result = self._evaluate(source, names, "eval" if target else "exec")
        except BaseException as error:
            self._note_error(error, report)
            if bound < len(bindings):
                report["unmade"] = bound
            traceback.clear_frames(error.__traceback__)
        # Describing runs the module's own `__repr__`, which proves nothing about it.
        report["hits"], report["turns"], operands = list(trace.hits), trace.turns, dict(trace.operands)
        if trace.stopped_for:
            report["cut"] = trace.stopped_for
            return report
        trace.most_turns = 10**9
        seen.update(watch.changes())
        if target and "raises" not in seen:
            names[target] = result
            if target != self._alias:
                seen["result"] = watch.add(target, result)
            if target != self._alias and type(result) not in ATOMS:
                report["handles"] = handles(result, self._subject.file, seen["result"])
                seen.update(watch.sharing(target))
        seen.update(self._world.effects())
        inner = watch.own and inner_state(watch.own.values())
        if inner:
            report["inner"] = inner
        self._note_leads(report, result, operands)
        return report

    def _evaluate(self, source: str, names: _Names, mode: str = "eval") -> Any:
        code = _compiled(source, mode, self.reorder)
        self._guard.active = True
        try:
            return eval(code, self._globals, names)
        finally:
            self._guard.active = False

    def _note_error(self, error: BaseException, report: Report) -> None:
        last = error.__traceback__
        while last and last.tb_next:
            last = last.tb_next
        code = last.tb_frame.f_code if last else None
        deliberate = bool(last and code and code.co_code[last.tb_lasti] == _RAISE)
        file = code.co_filename if code else ""
        own = deliberate and (file.startswith(self._subject.project) or code is not None and code.co_name == "answer")
        report["seen"].update(raises=class_name(type(error)), message=message_of(error))
        if own or isinstance(error, SystemExit):
            report["own"] = True
        elif type(error) in _MISUSE:
            report["misuse"] = True
            report["wants"] = next((kind for words, kind in _WANTS.items() if words in report["seen"]["message"]), None)
            report["blames"] = [
                _KINDS[name] for name in re.findall(r"\w+", report["seen"]["message"]) if name in _KINDS
            ]
        elif isinstance(error, (RecursionError, MemoryError)):
            report["exhausted"] = True
        elif isinstance(error, OSError) and error.errno in _REFUSALS:
            trace.stopped_for = "touches a file that the sandbox refuses; --allow-read PATH widens it"
        elif isinstance(error, KeyError) and error.args and isinstance(error.args[0], str):
            journal.asked.add(f"key:{error.args[0]}")

    def _note_leads(self, report: Report, result: object, operands: dict[int, tuple[object, object]]) -> None:
        """What the search can build on. Sent for new ground, and now and then besides."""
        if journal.asked:
            report["asked"] = sorted(journal.asked)
            journal.asked.clear()
        if self._seen.issuperset(report["hits"]) and self._played % TELLS_ALL_EVERY:
            return
        self._seen.update(report["hits"])
        report["value"] = encode(result)
        found = ((encode(left), encode(right), point) for point, (left, right) in operands.items())
        report["compared"] = [comparison for comparison in found if comparison[0] and comparison[1]]


@functools.lru_cache(maxsize=4096)
def _compiled(source: str, mode: str, reorder: bool) -> CodeType:
    tree: Any = Reorderer().visit(ast.parse(source, mode=mode)) if reorder else source
    code: CodeType = compile(tree, "<scenario>", mode, dont_inherit=True)
    return code
