"""Reads sources by path as JSON, and prints the first syntax error of each."""

import json
import sys


def main() -> None:
    faults = []
    for file, text in json.loads(sys.stdin.buffer.read()).items():
        try:
            compile(text, "<source>", "exec", dont_inherit=True)
        except SyntaxError as error:
            faults.append({"file": file, "line": error.lineno or 1, "cause": error.msg})
        except (ValueError, RecursionError, MemoryError) as error:
            faults.append({"file": file, "line": 1, "cause": str(error) or "the code is nested too deeply"})
    print(json.dumps(faults))


if __name__ == "__main__":
    main()
