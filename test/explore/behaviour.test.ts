import { describe, expect, test } from "vitest";
import { attacked, briefly, runSuite } from "./verdicts.ts";

type Case = [name: string, before: string, change: string | string[]];

const changes: Case[] = [
  [
    "a wait that nothing will end",
    "import asyncio\nasync def f():\n ready = asyncio.Event()\n ready.set()\n await ready.wait()",
    [" ready.set()\n", ""],
  ],
  [
    "code whose argument is a wide tree of itself",
    `def f(node):\n ${[..."abcdefghijkl"].map((name) => `if node.deep: f(node.${name})`).join("\n ")}\n return 1`,
    ["return 1", "return 2"],
  ],
  [
    "code that reads whatever descriptors are open",
    "import os\ndef f(n: int):\n for fd in range(3, 40):\n  try: os.read(fd, 99999)\n  except OSError: pass\n return n + 1",
    ["n + 1", "n + 2"],
  ],
  [
    "a new fallback for items that have no hash",
    "def f(items):\n out = []\n for x in items:\n  if x not in out: out.append(x)\n return out",
    "def f(items):\n out, seen = [], set()\n for x in items:\n  try:\n   if x in seen: continue\n   seen.add(x)\n  except TypeError: pass\n  out.append(x)\n return out",
  ],
  ["a public name", "def f(): return 1\ndef g(): return 2", ["def g", "def h"]],
  ["a keyword's name", "def f(size): return 1", ["size", "count"]],
  ["a default", "def f(n=1): return 0", ["n=1", "n=2"]],
  [
    "a decorated function's metadata",
    "import functools\ndef _d(f):\n @functools.wraps(f)\n def w(): return f()\n return w\n@_d\ndef f(): return 1",
    [" @functools.wraps(f)\n", ""],
  ],
  ["the version", "__version__ = '1'", ["1", "2"]],
  ["a public namespace", "import types\nLIMITS = types.SimpleNamespace(most=1)", ["=1", "=2"]],
  ["a public pattern that only callers use", "import re\nCODE = re.compile('[a-c]+-[0-9]')", ["a-c", "a-d"]],
  ["a returned pattern", "import re\ndef f(): return re.compile('a+')", ["a+", "a*"]],
  ["1 for 1.0", "def f(n: int): return n * 1", ["* 1", "* 1.0"]],
  ["a generator for a list", "def f(n: list[int]): return [x for x in n]", ["[x for x in n]", "(x for x in n)"]],
  ["key order", "def f(): return {'a': 1, 'b': 2}", ["'a': 1, 'b': 2", "'b': 2, 'a': 1"]],
  ["the last bit of a float", "def f(x: float): return x / 10", ["/ 10", "* 0.1"]],
  ["a huge integer", "def f(): return [10 ** 5000]", ["10 **", "11 **"]],
  [
    "a cell of a large table",
    "class Cell:\n def __init__(self): self.n = 0\ndef f():\n c = Cell(); c.n = 1\n return [[c]] * 70",
    ["n = 1", "n = 2"],
  ],
  [
    "rows that a large table shares",
    "def f(): return [[0] for _ in range(70)]",
    ["[[0] for _ in range(70)]", "[[0]] * 70"],
  ],
  ["an error's type", "def f(): raise ValueError('no')", ["ValueError", "LookupError"]],
  ["an error's message", "def f(): raise ValueError('no')", ["no", "never"]],
  [
    "when an error is raised",
    "def f(n: int):\n if n < 0: raise ValueError\n return iter([n])",
    ["return iter([n])", "yield n"],
  ],
  [
    "a change to an argument before a raise",
    "def f(a: list[int]):\n a.append(1)\n raise ValueError",
    [" a.append(1)\n", ""],
  ],
  ["sharing with an argument", "def f(a: list[int]): return a[:]", ["a[:]", "a"]],
  ["sharing with module state", "_A = [1]\ndef f(): return _A[:]", ["_A[:]", "_A"]],
  [
    "how much of an iterator is consumed",
    "from typing import Iterator\ndef f(a: Iterator[int]): return any(x > 0 for x in a)",
    ["x > 0 for x in a", "[x > 0 for x in a]"],
  ],
  ["the order of callbacks", "def f(a, b):\n a(); b()", ["a(); b()", "b(); a()"]],
  ["a failing callback", "def f(a):\n try: a()\n except OSError: return 1", ["OSError", "Exception"]],
  [
    "overlap of async callbacks",
    "import asyncio\nasync def f(a):\n return [await a(1), await a(2)]",
    ["[await a(1), await a(2)]", "await asyncio.gather(a(1), a(2))"],
  ],
  [
    "a sequence of methods",
    "class C:\n def __init__(self): self._n = 0\n def add(self): self._n += 1\n def full(self): return self._n > 1",
    ["+= 1", "= 1"],
  ],
  ["stdout", "def f(): print('a')", ["'a'", "'b'"]],
  ["stderr", "import sys\ndef f(): sys.stderr.write('a')", ["'a'", "'b'"]],
  ["logs", "import logging\ndef f(): logging.info('a')", ["info", "debug"]],
  ["warnings", "import warnings\ndef f(): warnings.warn('a')", ["'a'", "'a', FutureWarning"]],
  ["files", "def f():\n with open('a', 'w') as o: o.write('x')", ["'x'", "'y'"]],
  ["a file's mode", "import os\ndef f():\n open('a', 'w').close(); os.chmod('a', 0o600)", ["600", "640"]],
  [
    "when the clock is read",
    "import time\ndef f(): return time.time()",
    "import time\n_T = time.time()\ndef f(): return _T",
  ],
  [
    "when the environment is read",
    "import os\ndef f(): return os.getenv('A')",
    "import os\n_A = os.getenv('A')\ndef f(): return _A",
  ],
  ["a timer", "import time\ndef f(): time.sleep(1)", ["1", "2"]],
  ["termination", "def f(n: int):\n n %= 5\n while n > 0: n -= 2\n return 0", ["n > 0", "n != 0"]],
  [
    "the global random generator",
    "import random\ndef f(): return random.Random(1).random()",
    ["return random.Random(1)", "random.seed(1); return random"],
  ],
  ["the environment left changed", "import os\ndef f(): pass", ["pass", "os.environ['A'] = '1'"]],
  ["the working folder left changed", "import os\ndef f(): os.mkdir('a')", ["('a')", "('a'); os.chdir('a')"]],
  ["the end of a flood", "def f(): print('x' * 2**20, 1)", [", 1)", ", 2)"]],
  ["the last of many logs", "import logging\ndef f():\n for n in [0] * 400 + [1]: logging.info(n)", ["[1]", "[2]"]],
  ["a write to a descriptor", "import os\ndef f(): os.write(1, b'a')", ["b'a'", "b'b'"]],
  ["reading stdin", "import os\ndef f(): pass", ["pass", "os.read(0, 1)"]],
  ["memory that a small input cannot have", "def f(n: bool): return len('x' * 2 ** (n * 2)) > 0", ["n * 2", "n * 50"]],
  ["what the import prints", "A = 1", "A = 1\nprint(A)"],
  ["what the import puts in the environment", "import os\nos.environ['A'] = '1'", ["1", "2"]],
  ["the precision that the import sets", "import decimal\ndecimal.getcontext().prec = 6", ["6", "7"]],
  ["running as a script", "if __name__ == '__main__': print(1)", ["1", "2"]],
  ["a candidate that does not load", "A = 1", "A = B"],
];

const refactorings: Case[] = [
  [
    "private names",
    "def _a(n): return n + 1\ndef f(n: int): return _a(n)",
    "def _b(n): return 1 + n\ndef f(n: int): return _b(n)",
  ],
  [
    "private state",
    "class C:\n def __init__(self): self._a = []\n def add(self): self._a.append(1); return len(self._a)",
    "class C:\n def __init__(self): self._n = 0\n def add(self): self._n += 1; return self._n",
  ],
  [
    "private state in a large table",
    "class _C: pass\ndef f(): return [[_C()] for _ in range(70)]",
    "class _D: pass\ndef f(): return [[_D()] for _ in range(70)]",
  ],
  ["imports", "import os, json\ndef f(): return os.sep", [", json", ""]],
  ["addresses", "def f(): return str(object())", ["return", "_ = [object()]; return"]],
  ["the runtime's wording", "def f(a: list[int]): return a[-1]", ["a[-1]", "a[:].pop()"]],
  [
    "recursion depth and speed",
    "def f(n: int): return 0 if n <= 0 else n + f(n - 1)",
    "def f(n: int): return 0 if n <= 0 else n * (n + 1) // 2",
  ],
  ["the spelling of a public pattern", "import re\nCODE = re.compile('[abc]+')", ["abc", "a-c"]],
  ["inputs against the annotations", "def f(n: int): return n + n", ["n + n", "n << 1"]],
];

const NEVER = "hashlib.md5(s.encode()).hexdigest() == 'f' * 32";
const unreached: Case[] = [
  ["a changed line", `import hashlib\ndef f(s: str):\n if ${NEVER}: return 1`, ["return 1", "return 2"]],
  [
    "a deleted check",
    `import hashlib\ndef f(s: str):\n if ${NEVER}: raise ValueError\n return 1`,
    "def f(s: str): return 1",
  ],
  ["a constant's only use", `import hashlib\n_N = 1\ndef f(s: str):\n if ${NEVER}: return _N`, ["= 1", "= 2"]],
  [
    "the use of an object's constant",
    `import hashlib\nclass C:\n def __init__(self): self._n = 1\n def f(self, s: str):\n  if ${NEVER}: return self._n`,
    ["= 1", "= 2"],
  ],
  [
    "the use of a class with a new base",
    `import hashlib\nclass _E(KeyError): pass\ndef f(s: str):\n if ${NEVER}: raise _E`,
    ["KeyError", "OSError"],
  ],
  [
    "a closure with a new default",
    `import hashlib\ndef f(s: str):\n def g(n=1): return n\n if ${NEVER}: return g()`,
    ["n=1", "n=2"],
  ],
  ["a call that the sandbox stops", "import subprocess\ndef f(): return subprocess.call(['true'])", ["true", "false"]],
  ["an original that does not load", "import not_installed\nA = 1", ["1", "2"]],
];

describe.concurrent("what counts as behaviour", () => {
  test.each(changes)("differs: %s", async (_, before, change) => {
    const found = await attacked(before, change);
    expect(found.verdict).toBe("differs");
    expect(runSuite(found, { "shop.py": before })).toMatchObject({ passed: true });
    expect(runSuite(found, { "shop.py": found.after }).output).toMatch(
      new RegExp(`(FAIL|ERROR): ${found.counterexample?.test} `),
    );
  });

  test.each(refactorings)("same: %s", async (_, before, change) => {
    const { counterexample, gaps, verdict } = await attacked(before, change, briefly);
    expect({ counterexample, gaps, verdict }).toEqual({ gaps: [], verdict: "same" });
  });

  test.each(unreached)("unverified: %s", async (_, before, change) => {
    expect((await attacked(before, change, briefly)).verdict).toBe("unverified");
  });
});

describe.concurrent("which names are public", () => {
  const impl = "def used(): return 1\ndef spare(): return 2\ndef _inner(): return 3";
  test.each([
    ["from ._impl import used", "spare", "same"],
    ["from ._impl import used", "used", "differs"],
    ["from ._impl import _inner", "_inner", "differs"],
    ["from ._impl import used\nfrom ._impl import *", "spare", "differs"],
    ["from . import _impl\nA = _impl.used\nB = vars(_impl)", "spare", "differs"],
    ["", "spare", "differs"],
  ])("with %j, a new result of %s is %s", async (init, name, verdict) => {
    const change = [`${name}(): return `, `${name}(): return -`];
    expect(
      (await attacked(impl, change, { ...briefly, others: { "shop/__init__.py": init }, file: "shop/_impl.py" }))
        .verdict,
    ).toBe(verdict);
  });
});
