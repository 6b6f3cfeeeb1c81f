"""Values as text that shows all a caller can see (types, order, exact floats) and nothing else (addresses, privates)."""

from __future__ import annotations

import collections
import enum
import functools
import io
import itertools
import re
import types
import zlib
from collections.abc import Iterable, Iterator
from typing import Any, Callable

LONGEST = 1500
DEEPEST = 100
ATOMS = frozenset({type(None), bool, int, float, complex, str, bytes})
_ROWS = frozenset({list, tuple})
_FUNCTIONS = (types.FunctionType, types.MethodType, types.BuiltinFunctionType, functools.partial)
# The frames of a traceback, as they are printed and as they look inside a repr.
_FRAMES = re.compile(r'  File "[^"]*", line \d+.*?(\n|\\n)(?:(?:    |  \[Previous).*?(?:\n|\\n))*')
# In decimal, an address is longer than a time in milliseconds and shorter than one in microseconds.
_ADDRESS = re.compile(r"(?<= at )0x[0-9a-fA-F]+|(?:(?<= @ )|(?<= at ))(?:\d{14,15}|0x[0-9a-f]{12})(?=>)")
_VIEWS = ("dict_keys", "dict_values", "dict_items", "odict_keys", "odict_values", "odict_items")
# Like `id`, but each call of that one also runs every audit hook.
identity: Callable[[object], int] = object.__hash__


class View:
    """What counts as visible, for the module under test."""

    package = ""
    # Attributes that only one version has: new ones are left out, and those that became properties are read.
    hidden: frozenset[str] = frozenset()
    computed: frozenset[str] = frozenset()
    # Folders whose place differs from run to run, with what to call them.
    places: tuple[tuple[str, str], ...] = ()


def describe(value: object, mutables: list[int] | None = None) -> str:
    """Plain data comes out as its own literal. `mutables` collects the identities of the parts that can be changed."""
    return tidy(_text(value, [] if mutables is None else mutables, ()))


def tidy(text: str) -> str:
    if "/" in text:
        for place, name in View.places:
            text = text.replace(place, name)
    if " at " in text or " @ " in text:
        text = _ADDRESS.sub("0x", text)
    if '  File "' in text:
        text = _FRAMES.sub("", text)
    if len(text) > LONGEST:
        digest = zlib.crc32(text.encode("utf-8", "backslashreplace"))
        return f"{text[:200]}<{len(text)} characters, checksum {digest:08x}>"
    return text


def shared(value: object, other: object = None) -> list[str]:
    """Where a mutable part of `value` is the very same object as a part of `other`, or as another of its own."""
    return overlap(mutable_parts(value), None if other is None else mutable_parts(other))


def mutable_parts(value: object) -> list[tuple[str, Any]]:
    return [found for found in parts(value) if is_mutable(found[1])]


def overlap(own: list[tuple[str, Any]], others: list[tuple[str, Any]] | None) -> list[str]:
    first_seen = {identity(part): path for path, part in reversed(own if others is None else others)}
    found: list[str] = []
    covered: tuple[str, ...] = ()
    for path, part in own:
        there = first_seen.get(identity(part))
        if there is None or (others is None and there == path) or path.startswith(covered):
            continue
        covered += (path + "[", path + ".")
        found.append(f"it{path} is {'it' if others is None else 'other'}{there}")
        if len(found) == 8:
            break
    return found


def parts(value: object) -> Iterator[tuple[str, Any]]:
    """A value and all that can be reached from it in public, each with the source that leads there."""
    pending: list[tuple[str, Any, tuple[int, ...]]] = [] if type(value) in ATOMS else [("", value, ())]
    while pending:
        path, part, inside = pending.pop()
        key = identity(part)
        if key in inside:
            continue
        yield path, part
        if len(inside) == 6:
            continue
        children: Iterable[tuple[object, object]] = ()
        step = "[{!r}]"
        if isinstance(part, dict):
            children = (pair for pair in dict.items(part) if type(pair[0]) in ATOMS)
        elif isinstance(part, (list, tuple, collections.deque)):
            children = enumerate(part)
        elif _shows_attributes(part):
            children, step = attributes(part), ".{}"
        inside = (*inside, key)
        for name, child in reversed([*itertools.islice(children, 40)]):
            if type(child) not in ATOMS:
                pending.append((path + step.format(name), child, inside))


def is_mutable(value: object) -> bool:
    if isinstance(value, (list, dict, set, bytearray, collections.deque)):
        return True
    kind = type(value)
    # What hashes by value is meant not to change, so nobody can tell a copy from the thing itself.
    return (kind.__hash__ is None or kind.__hash__ is object.__hash__) and _shows_attributes(value)


def attributes(value: object) -> list[tuple[str, object]]:
    kind: type = type(value)
    names = [*getattr(value, "__dict__", ()), *_slots(kind)]
    if View.computed:
        names = list({*names, *(name for name in View.computed if hasattr(kind, name))})
    found = []
    for name in sorted(names):
        if name[0] != "_" and name not in View.hidden:
            try:
                found.append((name, getattr(value, name)))
            except Exception:  # an unset slot, or a property that refuses
                continue
    return found


def class_name(kind: type) -> str:
    """A private class can be renamed freely, so it goes by its nearest public base."""
    if kind.__name__[0] != "_" or not is_own(kind):
        return kind.__name__
    return next(base.__name__ for base in kind.__mro__ if base.__name__[0] != "_")


def is_own(thing: object) -> bool:
    return str(getattr(thing, "__module__", "")).partition(".")[0] in (View.package, "__main__")


@functools.lru_cache(maxsize=512)
def _slots(kind: type) -> tuple[str, ...]:
    members = (item for base in kind.__mro__ if "__slots__" in vars(base) for item in vars(base).items())
    return tuple(name for name, member in members if isinstance(member, types.MemberDescriptorType))


def _shows_attributes(value: object) -> bool:
    kind: type = type(value)
    return _is_record(kind, View.package)


@functools.lru_cache(maxsize=512)
def _is_record(kind: Any, _package: str) -> bool:
    if issubclass(kind, (type, enum.Enum, BaseException, types.ModuleType, *_FUNCTIONS)) or _lazy_name(kind):
        return False
    return is_own(kind) or kind.__repr__ is object.__repr__ or hasattr(kind, "__dataclass_fields__")


@functools.lru_cache(maxsize=512)
def _is_only_a_record(kind: Any, package: str) -> bool:
    """The common case, which need not be tried against every other."""
    special = any(base.__module__ in ("builtins", "collections", "_io") for base in kind.__mro__[:-1])
    return _is_record(kind, package) and is_own(kind) and not special and "__call__" not in dir(kind)


def _lazy_name(kind: type) -> str | None:
    """Which class of iterator, awaitable or wrapper it is, is the module's own business."""
    if is_own(kind) and kind.__name__[0] != "_":
        return None
    if hasattr(kind, "__next__"):
        return "<iterator>"
    if hasattr(kind, "__anext__"):
        return "<async iterator>"
    if hasattr(kind, "__await__"):
        return "<awaitable>"
    if kind.__module__ == "contextlib" or (is_own(kind) and hasattr(kind, "__enter__")):
        return "<context manager>"
    return None


def _text(value: Any, mutables: list[int], inside: tuple[int, ...]) -> str:
    kind = type(value)
    if kind in ATOMS:
        return hex(value) if kind is int and value.bit_length() > 4000 else repr(value)
    if kind is types.FunctionType and not value.__dict__:
        return _function(value, [], ())
    key = identity(value)
    if key in inside:
        return "<cycle>"
    if len(inside) > DEEPEST:
        return "<deep>"
    inside = (*inside, key)
    if kind is list or kind is dict or kind is set:
        mutables.append(key)
        if kind is not set and _is_flat(value, mutables):
            try:
                return repr(value)
            except ValueError:  # an integer with more digits than the interpreter will print
                return _container(value, [], inside)
    elif kind is not tuple:
        if is_mutable(value):
            mutables.append(key)
        try:
            return _object(value, mutables, inside)
        except Exception as error:  # a half-built object whose own repr fails
            return f"<{class_name(kind)}: {type(error).__name__}>"
    return _container(value, mutables, inside)


def _is_flat(container: Any, mutables: list[int]) -> bool:
    """Whether it holds only atoms and rows of atoms. Then the interpreter's own repr will do, and is far quicker."""
    items = [*container, *container.values()] if type(container) is dict else container
    if ATOMS.issuperset(map(type, items)):
        return True
    kinds = set(map(type, items)) - ATOMS
    if not kinds <= _ROWS:
        return False
    rows = [item for item in items if type(item) in _ROWS]
    if not ATOMS.issuperset(map(type, itertools.chain.from_iterable(rows))):
        return False
    if list in kinds:
        mutables.extend([identity(row) for row in rows if type(row) is list])
    return True


def _container(value: Any, mutables: list[int], inside: tuple[int, ...]) -> str:
    if isinstance(value, (dict, types.MappingProxyType)):
        pairs = [f"{_text(key, mutables, inside)}: {_text(item, mutables, inside)}" for key, item in value.items()]
        return "{" + ", ".join(pairs) + "}"
    items = [_text(item, mutables, inside) for item in value]
    if isinstance(value, (set, frozenset)):
        return "{" + ", ".join(sorted(items)) + "}" if items else "set()"
    if isinstance(value, tuple):
        return f"({items[0]},)" if len(items) == 1 else "(" + ", ".join(items) + ")"
    return "[" + ", ".join(items) + "]"


def _object(value: Any, mutables: list[int], inside: tuple[int, ...]) -> str:
    kind: Any = type(value)
    if _is_only_a_record(kind, View.package):
        return _record(value, mutables, inside)
    name = class_name(kind)

    def listed(pairs: Any) -> str:
        return _listed(pairs, mutables, inside)

    if isinstance(value, enum.Enum):
        return f"{name}.{value.name}" if value.name else f"{name}({value.value!r})"
    if isinstance(value, tuple) and hasattr(kind, "_fields") and name != "tuple":
        return f"{name}({listed(zip(kind._fields, value))})"
    if isinstance(value, (dict, list, tuple, set, frozenset, collections.deque, types.MappingProxyType)):
        text = _container(value, mutables, inside)
        if isinstance(value, collections.deque) and value.maxlen is not None:
            text += f", maxlen={value.maxlen}"
        return text if name in ("dict", "list", "tuple", "set") else f"{name}({text})"
    if kind is types.SimpleNamespace:
        return f"{name}({listed(attributes(value))})"
    if name in _VIEWS:
        return f"{name}({_container(list(value), mutables, inside)})"
    if isinstance(value, BaseException):
        return f"{name}({str(value)!r}{''.join(', ' + listed([pair]) for pair in attributes(value))})"
    opaque = _opaque(value)
    if opaque:
        return opaque
    private = is_own(kind) and kind.__name__[0] == "_"
    if isinstance(value, _FUNCTIONS) or hasattr(value, "__wrapped__") or (private and callable(value)):
        return _function(value, mutables, inside)
    lazy = _lazy_name(kind)
    if lazy:
        return lazy
    library = kind.__module__.partition(".")[0]
    if library == "numpy" and hasattr(value, "tolist"):
        return f"{name}({_text(value.tolist(), [], inside)}, dtype={value.dtype}, shape={value.shape})"
    if library == "pandas" and hasattr(value, "to_numpy"):
        return f"{name}({_text(_table(value), [], inside)})"
    if not _shows_attributes(value) or isinstance(value, (str, bytes, int, float)):
        return repr(value)
    return _record(value, mutables, inside)


def _record(value: Any, mutables: list[int], inside: tuple[int, ...]) -> str:
    kind: Any = type(value)
    name, shown = class_name(kind), attributes(value)
    if not shown and kind.__repr__ is not object.__repr__ and name == kind.__name__:
        return f"<{value!r}>"
    return f"{name}({_listed(shown, mutables, inside)})"


def _listed(pairs: Any, mutables: list[int], inside: tuple[int, ...]) -> str:
    return ", ".join([f"{key}={_text(item, mutables, inside)}" for key, item in pairs])


def _opaque(value: Any) -> str | None:
    if isinstance(value, type):
        return f"<class {class_name(value)}>"
    if isinstance(value, types.ModuleType):
        return f"<module {value.__name__}>"
    if isinstance(value, (io.StringIO, io.BytesIO)):
        return "<closed file>" if value.closed else f"<file {value.getvalue()!r} at {value.tell()}>"
    if isinstance(value, io.IOBase):
        return "<closed file>" if value.closed else "<file>"
    if isinstance(value, re.Match):
        return f"<match {value.group()!r} at {value.start()}, groups {value.groups()!r}>"
    if isinstance(value, re.Pattern):
        return f"<pattern {value.pattern!r}, flags {value.flags}>"
    if type(value).__module__ == "xiyou_support.doubles" and hasattr(type(value), "taken"):
        return f"<stream, {value.taken} taken>"
    return None


def _function(value: Any, mutables: list[int], inside: tuple[int, ...]) -> str:
    """A closure's own name is private. The name of what it wraps is the caller's, and so is data such as `f.calls`."""
    wraps_a_double = getattr(value, "__module__", None) == "xiyou_support.doubles"
    text = f"<function {value.__name__}: {value.__doc__}>" if wraps_a_double else "<function>"
    data = [pair for pair in attributes(value) if not callable(pair[1])] if getattr(value, "__dict__", None) else []
    return f"{text}({_listed(data, mutables, inside)})" if data else text


def _table(value: Any) -> dict[str, object]:
    """pandas' own repr rounds floats and leaves rows out."""
    return {
        "values": value.to_numpy(dtype=object).tolist(),
        "axes": [(list(axis.names), axis.tolist()) for axis in getattr(value, "axes", [])],
        "dtypes": [str(dtype) for dtype in value.dtypes] if value.ndim == 2 else str(value.dtype),
        "name": getattr(value, "name", None) if value.ndim == 1 else None,
    }
