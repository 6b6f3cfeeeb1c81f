"""Reads pairs of sources by path as JSON, and prints the paths whose two texts have one syntax tree."""

import ast
import json
import sys


def have_one_tree(before: str, after: str) -> bool:
    try:
        compile(before, "<source>", "exec", dont_inherit=True)
        return ast.dump(ast.parse(before)) == ast.dump(ast.parse(after))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False


if __name__ == "__main__":
    pairs = json.loads(sys.stdin.buffer.read())
    print(json.dumps([file for file, texts in pairs.items() if have_one_tree(*texts)]))
