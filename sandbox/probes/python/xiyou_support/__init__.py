"""What the generated tests stand on. Standard library only: keep this folder beside them."""

from .checks import assert_exactly, assert_like, assert_words, raises
from .describe import describe, shared
from .doubles import Fails
from .interface import interface, is_hashable
from .scene import Scene

__all__ = [
    "Fails",
    "Scene",
    "assert_exactly",
    "assert_like",
    "assert_words",
    "describe",
    "interface",
    "is_hashable",
    "raises",
    "shared",
]
