"""The decorator that gives each test a clean world and the module under test."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import Callable

from .describe import View
from .subject import Subject
from .world import World

DEADLINE_SECONDS = 10


class Scene:
    def __init__(
        self,
        name: str,
        file: str,
        *,
        roots: Sequence[str] = (".",),
        fresh: bool = True,
        hidden: Sequence[str] = (),
        computed: Sequence[str] = (),
        variables: Sequence[str] = (),
    ) -> None:
        if not os.path.isfile(file):
            raise FileNotFoundError(f"{file} is not in {os.getcwd()}: run the tests from the project's root")
        self.subject = Subject(name, file, roots, os.getcwd(), variables)
        self._fresh = fresh
        self._hidden, self._computed = frozenset(hidden), frozenset(computed)

    def __call__(self, test: Callable[..., None]) -> Callable[..., None]:
        def run(*case: object) -> None:
            View.hidden, View.computed = self._hidden, self._computed
            with World(self.subject) as world:
                module = world.load(fresh=self._fresh)
                world.deadline(DEADLINE_SECONDS)
                world.fence_in()
                test(*case, world, module)

        # Not functools.wraps: pytest would follow it, and take the parameters for fixtures.
        run.__name__, run.__qualname__, run.__module__ = test.__name__, test.__qualname__, test.__module__
        return run
