"""Started as a script, with the test framework as its argument."""

import os
import sys

# This folder's modules must not be importable by their bare names, where they could hide a project's own.
sys.path[0] = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))

from xiyou_runner.server import serve

del sys.path[0]
serve(sys.argv[1])
