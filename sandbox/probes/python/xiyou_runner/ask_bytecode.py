"""Compiles the sources on stdin, and prints each one's .pyc file, which Python will check against the source's hash."""

import json
import marshal
import sys
from importlib.util import MAGIC_NUMBER, source_hash

CHECKED_HASH = (0b11).to_bytes(4, "little")


def bytecode(name: str, source: bytes) -> bytes:
    code = compile(source, name, "exec", dont_inherit=True)
    return MAGIC_NUMBER + CHECKED_HASH + source_hash(source) + marshal.dumps(code)


def main() -> None:
    sources = json.loads(sys.stdin.buffer.read())
    files = {name: bytecode(name, text.encode()).hex() for name, text in sources.items()}
    print(json.dumps({"tag": sys.implementation.cache_tag, "files": files}))


if __name__ == "__main__":
    main()
