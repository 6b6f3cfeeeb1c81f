"""Stand-ins for what a caller passes in: callbacks, collaborators and one-shot streams. Each keeps a record."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Iterable, Sequence
from typing import Any, Callable

from .clock import clock
from .describe import describe
from .journal import journal

SECONDS_PER_CALL = 0.25


class Fails:
    """A reply that raises."""

    def __init__(self, error: type[BaseException]) -> None:
        self.error = error


def callback(name: str, replies: Sequence[object] = (None,), *, is_async: bool = False) -> Callable[..., Any]:
    """A function that gives its replies in turn, over and over."""
    turns = itertools.count()

    def begin(args: tuple[object, ...], kwargs: dict[str, object]) -> int:
        shown = [*map(describe, args), *(f"{key}={describe(kwargs[key])}" for key in sorted(kwargs))]
        journal.record(f"{name}({', '.join(shown)})")
        return next(turns)

    def answer(turn: int) -> object:
        reply = replies[turn % len(replies)]
        if isinstance(reply, Fails):
            raise reply.error(f"{name} failed on call {turn + 1}")
        return reply

    def call(*args: object, **kwargs: object) -> object:
        clock.now += SECONDS_PER_CALL
        return answer(begin(args, kwargs))

    async def call_async(*args: object, **kwargs: object) -> object:
        import asyncio

        turn = begin(args, kwargs)
        # Uneven, so that calls which overlap end out of order.
        await asyncio.sleep(SECONDS_PER_CALL * (3 - turn % 3))
        journal.record(f"{name} ends call {turn + 1}")
        return answer(turn)

    function: Callable[..., Any] = call_async if is_async else call
    function.__name__ = function.__qualname__ = name
    function.__doc__ = f"Stands in for {name}."
    return function


class Stub:
    """A collaborator with just the members that it is given."""

    def __getattr__(self, name: str) -> Any:
        if name[0] != "_":
            journal.asked.add(f"member:{name}")
        raise AttributeError(name)

    def __deepcopy__(self, memo: dict[int, object]) -> Stub:
        import copy

        twin = type(self)()
        vars(twin).update(copy.deepcopy(vars(self), memo))
        return twin


def stub(**members: object) -> Stub:
    made = _with_protocols(tuple(name for name in members if name.startswith("__")))()
    vars(made).update(members)
    return made


@functools.cache
def _with_protocols(names: tuple[str, ...]) -> type[Stub]:
    """`with`, `len` and the like look on the class, not on the instance."""

    def forward(name: str) -> Callable[..., object]:
        def method(self: Stub, *args: object) -> object:
            # A traceback is not behaviour.
            return vars(self)[name](*(args[:1] if name.endswith("exit__") else args))

        return method

    return type("Stub", (Stub,), {name: forward(name) for name in names}) if names else Stub


class Stream:
    """Can be read once, and counts how far it was."""

    taken = 0

    def __init__(self, items: Iterable[object]) -> None:
        self._items = iter(items)

    def __iter__(self) -> Stream:
        return self

    def __next__(self) -> object:
        item = next(self._items)
        self.taken += 1
        return item


class AsyncStream:
    def __init__(self, items: Iterable[object]) -> None:
        self._stream = Stream(items)

    @property
    def taken(self) -> int:
        return self._stream.taken

    def __aiter__(self) -> AsyncStream:
        return self

    async def __anext__(self) -> object:
        for item in self._stream:
            return item
        raise StopAsyncIteration
