"""Reads a minor version and some sources as JSON, and prints what each needs beyond that version's syntax."""

import ast
import json
import sys


def main() -> None:
    oldest, texts = json.loads(sys.stdin.buffer.read())
    print(json.dumps([needs(text, oldest) for text in texts]))


def needs(text: str, oldest: int) -> dict[str, object]:
    found: dict[str, object] = {"minor": oldest, "line": 1, "cause": ""}
    for minor in range(oldest, sys.version_info.minor):
        try:
            ast.parse(text, feature_version=(3, minor))
        except SyntaxError as error:
            found = {"minor": minor + 1, "line": error.lineno or 1, "cause": error.msg}
        else:
            break
    return found


if __name__ == "__main__":
    main()
