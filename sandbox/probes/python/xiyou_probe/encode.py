"""Values in the form in which the search holds them, so that an output or a real call's argument can be an input."""

from __future__ import annotations

import datetime
import enum
import io
import math
from typing import Any, Callable, Optional

# Writes down an object that is more than plain data, if it knows how.
Maker = Callable[[Any], Optional[dict[str, Any]]]
MOST_ITEMS = 24
LONGEST_TEXT = 2000
_EPOCH = datetime.datetime(1970, 1, 1)


class _TooOdd(Exception):
    pass


def encode(value: object, made: Maker | None = None) -> dict[str, Any] | None:
    try:
        return _encode(value, 0, made)
    except (_TooOdd, RecursionError):
        return None


def type_key(kind: type) -> str:
    return f"{kind.__module__}:{kind.__qualname__}"


def _encode(value: Any, depth: int, made: Maker | None) -> dict[str, Any]:
    kind = type(value)
    if value is None:
        return {"kind": "none"}
    if kind is bool or (kind in (int, float) and abs(value) < 2**53 and not math.isnan(value)):
        return {"kind": kind.__name__, "atom": value + 0}
    # Each version has a folder of its own, so such a path would mean different things to the two.
    if kind is str and "/xiyou-" in value:
        raise _TooOdd
    if kind in (str, bytes) and len(value) <= LONGEST_TEXT:
        return {"kind": "text", "atom": value} if kind is str else {"kind": "bytes", "atom": value.decode("latin-1")}
    if kind in (list, tuple, set, frozenset, dict) and len(value) <= MOST_ITEMS and depth < 6:
        if kind is dict:
            pairs = [[_encode(key, depth + 1, made), _encode(item, depth + 1, made)] for key, item in value.items()]
            return {"kind": "map", "items": [{"kind": "pair", "items": pair} for pair in pairs]}
        name = "set" if kind is frozenset else kind.__name__
        return {"kind": name, "items": [_encode(item, depth + 1, made) for item in value]}
    if kind in (io.StringIO, io.BytesIO) and not value.closed:
        return {"kind": "file", "items": [_encode(value.getvalue(), depth, made)]}
    if kind.__name__ == "Decimal" and value.is_finite():
        return {"kind": "decimal", "atom": str(value)}
    if kind is datetime.datetime and value.tzinfo is None:
        return {"kind": "datetime", "atom": (value - _EPOCH).total_seconds()}
    if kind is datetime.date:
        return {"kind": "date", "atom": (value - _EPOCH.date()).total_seconds()}
    if kind is datetime.timedelta:
        return {"kind": "duration", "atom": value.total_seconds()}
    if isinstance(value, enum.Enum):
        return {"kind": "member", "atom": f"{type_key(kind)}.{value.name}"}
    found = made(value) if made else None
    if found:
        return found
    raise _TooOdd
