"""What a loaded module offers: its functions, classes and values, with their signatures."""

from __future__ import annotations

import enum
import functools
import inspect
import sys
import sysconfig
from types import ModuleType
from typing import Any

from .encode import encode, type_key
from .hints import Hint, read_hint

MOST_CLASSES = 200
_VERSIONS = ("__version__", "__version_info__")
_KINDS = ["positional", "either", "rest", "keyword", "keywords"]


class Survey:
    def __init__(self, module: ModuleType) -> None:
        self._module = module
        self._classes: dict[str, dict[str, Any]] = {}
        self._standard = sysconfig.get_path("stdlib")

    def report(self) -> dict[str, Any]:
        names = [
            self._member(name, value)
            for name, value in list(vars(self._module).items())
            if not name.startswith("__") or name in _VERSIONS
        ]
        exported = [name for name in getattr(self._module, "__all__", []) if isinstance(name, str)]
        return {"names": names, "classes": self._classes, "exported": exported}

    def _member(self, name: str, value: Any) -> dict[str, Any]:
        if isinstance(value, type) and not hasattr(value, "__origin__"):
            return {"name": name, "kind": "class", "type": self._note_class(value)}
        if inspect.isroutine(value) or callable(value) and "__wrapped__" in getattr(value, "__dict__", ()):
            return {"name": name, "kind": "function", **self._callable(value)}
        if isinstance(value, functools.partial):
            return {"name": name, "kind": "function", **self._callable(value)}
        own = type(value).__module__ == self._module.__name__
        return {
            "name": name,
            "kind": "value",
            "value": encode(value),
            "type": self._note_class(type(value)) if own else None,
        }

    def _callable(self, function: Any, skip: int = 0) -> dict[str, Any]:
        inner = inspect.unwrap(function.__init__ if isinstance(function, type) else function)  # type: ignore[misc]
        if isinstance(function, type) and not hasattr(inner, "__code__"):
            inner = function.__new__
        if inner is object.__new__:
            return {"line": None, "parameters": []}
        code = getattr(inner, "__code__", None)
        found: dict[str, Any] = {
            "line": code.co_firstlineno if code and code.co_filename == self._module.__file__ else None
        }
        try:
            signature = inspect.signature(function)
        except (TypeError, ValueError):
            return {**found, "parameters": None}
        module = getattr(function, "__module__", None) or self._module.__name__
        parameters = list(signature.parameters.values())
        if skip and parameters and parameters[0].kind != inspect.Parameter.VAR_POSITIONAL:
            del parameters[0]
        found["parameters"] = [
            {
                "name": parameter.name,
                "passed": _KINDS[parameter.kind],
                "optional": parameter.default is not parameter.empty,
                "default": None if parameter.default is parameter.empty else encode(parameter.default),
                "hint": self._hint(parameter.annotation, module),
            }
            for parameter in parameters
        ]
        return found

    def _hint(self, annotation: object, module: str) -> Hint | None:
        return None if annotation is inspect.Parameter.empty else read_hint(annotation, module, self._note_class)

    def _note_class(self, kind: type) -> str:
        key = type_key(kind)
        if key in self._classes or self._is_standard(kind) or len(self._classes) >= MOST_CLASSES:
            return key
        own = kind.__module__ == self._module.__name__
        found = self._classes[key] = {"name": kind.__qualname__, "module": kind.__module__, "own": own}
        found["bases"] = [type_key(base) for base in kind.__mro__]
        found["abstract"] = sorted(getattr(kind, "__abstractmethods__", ()))
        if issubclass(kind, enum.Enum):
            found["choices"] = list(kind.__members__)
        found["make"] = self._callable(kind)
        found["members"] = self._members(kind) if own else []
        return key

    def _members(self, kind: type) -> list[dict[str, Any]]:
        members: dict[str, dict[str, Any]] = {}
        for base in kind.__mro__:
            if base.__module__ in ("builtins", "enum", "typing", "abc"):
                continue
            for name, member in vars(base).items():
                if name not in members:
                    members[name] = {"name": name, **self._class_member(kind, name, member)}
        return list(members.values())

    def _class_member(self, kind: type, name: str, member: Any) -> dict[str, Any]:
        if isinstance(member, (staticmethod, classmethod)):
            return {"kind": "static", **self._callable(getattr(kind, name))}
        if isinstance(member, property) and member.fset:
            return {"kind": "property", "setter": self._callable(member.fset, skip=1)}
        if isinstance(member, type):
            return {"kind": "class", "type": self._note_class(member)}
        if callable(member) and hasattr(type(member), "__get__"):
            return {"kind": "method", **self._callable(member, skip=1)}
        return {"kind": "property"} if hasattr(type(member), "__get__") else {"kind": "value", "value": encode(member)}

    def _is_standard(self, kind: type) -> bool:
        file = getattr(sys.modules.get(kind.__module__), "__file__", None) or self._standard
        return (
            file.startswith(self._standard)
            and "-packages" not in file
            or kind.__module__.startswith(("numpy", "pandas"))
        )
