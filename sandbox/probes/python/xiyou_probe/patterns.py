"""A regular expression as a tree from which matching text can be made."""

from __future__ import annotations

import importlib
import re
import sys
from typing import Any

_parser: Any = importlib.import_module("re._parser" if sys.version_info >= (3, 11) else "sre_parse")
_CATEGORIES = {"DIGIT": r"\d", "SPACE": r"\s", "WORD": r"\w", "NOT_DIGIT": r"\D", "NOT_SPACE": r"\S", "NOT_WORD": r"\W"}


def pattern_tree(compiled: re.Pattern[Any]) -> list[Any]:
    return _sequence(_parser.parse(compiled.pattern, compiled.flags))


def _sequence(items: Any) -> list[Any]:
    return ["all", [_item(str(name), detail) for name, detail in items]]


def _item(name: str, detail: Any) -> list[Any]:
    if name == "LITERAL":
        return ["text", chr(detail)]
    if name == "NOT_LITERAL":
        return ["class", f"[^{_escaped(detail)}]"]
    if name == "ANY":
        # With line ends, whatever the flags say: text that just fails to match is as telling.
        return ["class", r"[\s\S]"]
    if name == "IN":
        return ["class", f"[{''.join(_member(str(kind), value) for kind, value in detail)}]"]
    if name == "BRANCH":
        return ["any", [_sequence(branch) for branch in detail[1]]]
    if name == "SUBPATTERN":
        return ["group", detail[0] or 0, _sequence(detail[3])]
    if name == "ATOMIC_GROUP":
        return _sequence(detail)
    if name.endswith("_REPEAT"):
        return ["repeat", detail[0], min(int(detail[1]), 10_000), _sequence(detail[2])]
    if name == "GROUPREF":
        return ["again", detail]
    if name == "GROUPREF_EXISTS":
        return ["any", [_sequence(branch or []) for branch in detail[1:]]]
    if name == "ASSERT":
        return ["repeat", 0, 1, _sequence(detail[1])]
    return ["text", ""]


def _member(kind: str, value: Any) -> str:
    if kind == "NEGATE":
        return "^"
    if kind == "RANGE":
        return f"{_escaped(value[0])}-{_escaped(value[1])}"
    return _escaped(value) if kind == "LITERAL" else _CATEGORIES.get(str(value).removeprefix("CATEGORY_"), "")


def _escaped(code: int) -> str:
    return f"\\u{{{code:x}}}"
