"""A glance at private state. It is not behaviour, but where the versions' differ, behaviour is about to."""

from __future__ import annotations

import re
import zlib
from collections.abc import Iterable

_ADDRESS = re.compile(r" at 0x\w+")


def inner_state(objects: Iterable[object]) -> dict[str, int]:
    """A checksum for each private attribute of these objects."""
    found: dict[str, int] = {}
    for value in objects:
        for name, held in getattr(value, "__dict__", {}).items():
            if name[0] == "_" and not callable(held):
                try:
                    text = repr(held)
                except Exception:
                    continue
                if " at 0x" in text:
                    text = _ADDRESS.sub("", text)
                found[name] = zlib.crc32(text.encode("utf-8", "replace"), found.get(name, 0))
    return found
