"""What instrumented code calls as it runs."""

from __future__ import annotations

import builtins
import operator
from typing import Any, Callable

MOST_COMPARISONS = 60
# A comparison owns this many points after its first, one for each way that its operands can lie.
COMPARISON_POINTS = 7
_OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "Eq": operator.eq,
    "NotEq": operator.ne,
    "Lt": operator.lt,
    "LtE": operator.le,
    "Gt": operator.gt,
    "GtE": operator.ge,
    "In": lambda left, right: left in right,
    "NotIn": lambda left, right: left not in right,
    "startswith": lambda left, right: left.startswith(right),
    "endswith": lambda left, right: left.endswith(right),
}
COMPARED = frozenset(_OPERATORS)
_NUMBERS = (int, float)


class Stopped(BaseException):
    """Ends a call from outside, for a reason that the report gives."""


hits: set[int] = set()
operands: dict[int, tuple[object, object]] = {}
turns = 0
most_turns = 10**9
stopped_for: str | None = None


def stop(reason: str) -> None:
    """The reason is kept apart from the exception, which the code under test may swallow."""
    global stopped_for
    stopped_for = stopped_for or reason
    raise Stopped(reason)


def _turn() -> None:
    global turns
    turns += 1
    if turns > most_turns:
        stop("hang")


def _compare(point: int, name: str, left: Any, right: Any) -> Any:
    if type(left) in _NUMBERS and type(right) in _NUMBERS:
        try:
            gap = left - right
        except OverflowError:
            gap = 0
        if gap > 0:
            hits.add(point + (4 if gap <= 1 else 5 if gap <= 16 else 6))
        else:
            hits.add(point + (3 if gap == 0 else 2 if gap >= -1 else 1 if gap >= -16 else 0))
    if len(operands) < MOST_COMPARISONS or point in operands:
        operands[point] = (left, right)
    return _OPERATORS[name](left, right)


def install() -> None:
    # In builtins, so that the module's own namespace stays as it is.
    vars(builtins).update(_xiyou_hit=hits.add, _xiyou_turn=_turn, _xiyou_compare=_compare)
