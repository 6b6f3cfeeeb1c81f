"""A glance at private state. It is not behaviour, but where the versions' differ, behaviour is about to."""

from __future__ import annotations

import re
import zlib
from collections.abc import Iterable

from xiyou_support.describe import identity, is_own

_ADDRESS = re.compile(r" at 0x\w+")


def inner_state(values: Iterable[object]) -> dict[str, int]:
    """A checksum for each private attribute of the module's own objects among `values`."""
    found: dict[str, int] = {}
    for value in {identity(value): value for value in values}.values():
        if not is_own(type(value)):
            continue
        for name, held in getattr(value, "__dict__", {}).items():
            if name[0] == "_" and not callable(held):
                try:
                    text = _ADDRESS.sub("", repr(held))
                except Exception:
                    continue
                found[name] = zlib.crc32(text.encode("utf-8", "replace"), found.get(name, 0))
    return found
