"""What a public name looks like from outside."""

from __future__ import annotations

import enum
import functools
import inspect
import logging
import re
import types
from typing import Any

from .describe import class_name, describe

_MISSING = object()


def interface(module: object, dotted_name: str) -> str:
    *owners, name = dotted_name.split(".")
    owner = functools.reduce(lambda found, part: getattr(found, part, None), owners, module)
    member: Any = getattr(owner, name, _MISSING)
    if member is _MISSING:
        return "missing"
    if isinstance(member, re.Pattern):
        # How it is spelt is the module's business. What it matches is tried by calls.
        return "pattern"
    if isinstance(member, types.SimpleNamespace):
        return describe(member)
    if isinstance(member, type):
        return _class(member)
    if callable(member) and type(member).__module__ not in ("typing", "types"):
        bound = isinstance(owner, type) and inspect.isfunction(inspect.getattr_static(owner, name, None))
        return f"{'method' if bound else 'function'}{_signature(member, skip=int(bound))}"
    if type(member).__module__ in ("typing", "types", "collections.abc") and not hasattr(member, "keys"):
        return "type alias"
    if isinstance(member, logging.Logger):
        return f"logger {member.name}"
    if isinstance(owner, type) and hasattr(type(member), "__get__"):
        return "attribute"
    return describe(member)


def is_hashable(value: object) -> bool:
    try:
        hash(value)
    except TypeError:
        return False
    return True


def _class(kind: type) -> str:
    if getattr(kind, "__origin__", None):
        return "type alias"
    if issubclass(kind, enum.Enum):
        return "enum " + describe({name: member.value for name, member in kind.__members__.items()})
    names = [class_name(base) for base in kind.__mro__[1:-1] if base.__module__ not in ("abc", "typing")]
    bases = f" < {', '.join(dict.fromkeys(names))}" if set(names) - {"object"} else ""
    return f"class{_signature(kind)}{bases}"


def _signature(function: Any, skip: int = 0) -> str:
    """Without annotations, which callers cannot tell."""
    try:
        parameters = list(inspect.signature(function).parameters.values())
    except (TypeError, ValueError):
        return ""
    if skip and parameters and parameters[0].kind != inspect.Parameter.VAR_POSITIONAL:
        del parameters[0]
    shown = []
    for parameter in parameters:
        default = "" if parameter.default is parameter.empty else f"={describe(parameter.default)}"
        # Nobody can call these by name.
        shown.append({0: f"_{default}", 2: "*", 4: "**"}.get(parameter.kind, parameter.name + default))
        if parameter.kind == parameter.KEYWORD_ONLY:
            shown[-1] = f"keyword {shown[-1]}"
    return f"({', '.join(shown)})"
