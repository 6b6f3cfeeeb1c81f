"""Assertions that are stricter than `==`, to which 1, 1.0 and True are alike and the order of keys is nothing."""

from __future__ import annotations

import re
import traceback
from types import TracebackType

from .describe import attributes, class_name, describe, tidy

ANYTHING = "<varies>"


def assert_exactly(actual: object, expected: object) -> None:
    _assert_equal(describe(actual), describe(expected))


def assert_like(text: str, pattern: str) -> None:
    """`<varies>` stands for what differs from run to run."""
    if not re.fullmatch(".*?".join(map(re.escape, pattern.split(ANYTHING))), text, re.DOTALL):
        _assert_equal(text, pattern)


def assert_words(text: str, expected: str) -> None:
    """For what comes out in the order of a set."""
    if _words(text) != _words(expected):
        _assert_equal(text, expected)


class raises:
    """The block must raise just this class, not a subclass. `.message` then holds what the error said."""

    def __init__(self, name: str, message: str | None = None) -> None:
        self._name, self._expected = name, message
        self.message = ""

    def __enter__(self) -> raises:
        return self

    def __exit__(self, _: object, error: BaseException | None, trace: TracebackType | None) -> bool:
        if error is None:
            raise AssertionError(f"expected {self._name}, but nothing was raised")
        if class_name(type(error)) != self._name:
            return False
        self.message = message_of(error)
        # Lets go of what the failed call still holds, such as a file that is not yet flushed.
        traceback.clear_frames(trace)
        if self._expected is not None:
            _assert_equal(self.message, self._expected)
        return True


def message_of(error: BaseException) -> str:
    try:
        said = str(error)
    except Exception:
        said = "<no text>"
    return tidy(said + "".join(f" [{name}={describe(value)}]" for name, value in attributes(error)))


def _words(text: str) -> list[str]:
    return sorted(re.findall(r"[0-9A-Za-z_]+|[^0-9A-Za-z_]", text))


def _assert_equal(actual: str, expected: str) -> None:
    if actual != expected:
        raise AssertionError(f"expected {expected}\n but got {actual}")
