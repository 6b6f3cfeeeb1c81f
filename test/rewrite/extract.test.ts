import { execFileSync } from "node:child_process";
import { describe, expect, it } from "vitest";
import { python as language } from "../../src/languages/python/syntax/language.ts";
import { resolveScopes } from "../../src/languages/syntax/scopes.ts";
import { findAll } from "../../src/languages/syntax/walk.ts";
import { cutOf } from "../../src/rewrite/extract/cut.ts";
import { nameFor } from "../../src/rewrite/extract/naming/index.ts";
import { regionsOf } from "../../src/rewrite/extract/regions.ts";
import { extraction } from "../../src/rewrite/extract/write.ts";
import { applyEdits, rewrite, selectRules } from "../../src/rewrite/index.ts";
import { def, python, rewritten } from "./expectations.ts";

/** The statements from the line marked `# <` to the one marked `# >`. */
function marked(code) {
  const text = code.replace(/ +# [<>]+$/gm, "");
  const lineOf = (offset) => text.slice(0, offset).split("\n").length - 1;
  const [from, to] = ["<", ">"].map((mark) =>
    code.split("\n").findIndex((line) => new RegExp(`# [<>]*${mark}[<>]*$`).test(line)),
  );
  const source = language.parse(text);
  const scopes = resolveScopes(source, language.scopeRules);
  const site = {
    language,
    source,
    scopes,
    print: language.printer(source, scopes),
    file: { source, scopes },
    prefix: "",
    lineLength: 88,
    quote: '"',
  };
  const block = findAll(source.root, "block").find(({ statements }) =>
    statements.some(({ start }) => lineOf(start) === from),
  );
  const statements = block.statements.filter(({ start }) => lineOf(start) >= from && lineOf(start) <= to);
  return { site, statements, cut: cutOf(statements, site) };
}

function extracted(code) {
  const { site, statements, cut } = marked(code);
  return applyEdits(site.source.text, extraction(cut, "_new", statements[0].start, site));
}

function named(code) {
  const { site, statements, cut } = marked(code);
  const region = regionsOf(cut.home, site.source).find(
    (each) => each.statements.length === statements.length && each.statements[0] === statements[0],
  );
  return nameFor(cut, region, site)?.name;
}

describe("what crosses the cut", () => {
  it.each([
    ["a name read inside", ["c = a + 1 # <>", "return c"], ["a"], ["c"]],
    ["an update, both ways", ["a += 1 # <>", "return a"], ["a"], ["a"]],
    ["a name that is only maybe written", ["if a: # <>", "    b = 1", "return b"], ["a", "b"], ["b"]],
    ["what the loop's next turn reads", ["c = 0", "for x in xs:", "    print(c)", "    c = x # <>"], ["x"], ["c"]],
    ["no comprehension variable", ["c = [x for x in xs] # <>", "return c"], ["xs"], ["c"]],
    ["nothing that is dead afterwards", ["c = a # <", "print(c) # >", "return b"], ["a"], []],
    [
      "a value that an early continue leaves as it was",
      ["for x in xs:", "    if x: # <", "        continue", "    a = x # >", "return a"],
      ["a", "x"],
      ["a"],
    ],
  ])("%s", (_, lines, inputs, outputs) => {
    const { cut } = marked(def(...lines));
    expect([cut.inputs, cut.outputs].map((variables) => variables.map(({ name }) => name))).toEqual([inputs, outputs]);
  });
});

describe("it declines", () => {
  it.each([
    ["a result that may be unbound", ["if a: # <>", "    c = 1", "return c"]],
    ["an input that may be unbound", ["if a:", "    c = 1", "if a: # <>", "    print(c)"]],
    ["a result that a handler reads", ["try:", "    a = g() # <", "    g() # >", "except OSError:", "    print(a)"]],
    ["a result that a cleanup reads", ["try:", "    a = g() # <", "    g() # >", "finally:", "    print(a)"]],
    ["a variable that a closure reads", ["g = lambda: a", "a = 2 # <>", "return g"]],
    ["a closure over a variable that changes later", ["g = lambda: a # <>", "a = 2", "return g"]],
    ["closures that share a loop's variable", ["for x in xs:", "    c = x # <", "    b.append(lambda: c) # >"]],
    ["a global", ["global c", "c = a # <>"]],
    ["del", ["del a # <>"]],
    ["locals()", ["c = a # <>", "return locals()"]],
    ["stacklevel", ["warn('old', stacklevel=2) # <>"]],
    ["a stack level by position", ["_complain('old', DeprecationWarning, 2) # <>"]],
    ["a bare raise away from its handler", ["try:", "    g()", "except OSError:", "    if a: # <>", "        raise"]],
    ["an object that must stay alive", ["file = NamedTemporaryFile() # <", "c = file.name # >", "return open(c)"]],
    [
      "a jump together with a value",
      ["for x in xs:", "    a = x # <", "    if a: # >", "        break", "    g()", "return a"],
    ],
    [
      "two different jumps",
      ["for x in xs:", "    if a: # <", "        break", "    if b: # >", "        return", "    g()", "g()"],
    ],
    ["an early return of what may be None", ["if a: # <>", "    return g()", "g()"]],
    ["three results", ["c, d, e = a # <>", "return c, d, e"]],
    ["six parameters", ["c = d = e = 1", "g(a, b, xs, c, d, e) # <>"]],
    ["a yield whose value is wanted", ["c = yield a # <>", "print(c)"]],
  ])("%s", (_, lines) => {
    expect(marked(def(...lines)).cut).toBeUndefined();
  });

  it.each([
    ["a protocol", "class P(Protocol):\n    def f(self, a):\n        g(a) # <>\n"],
    ["a compiled function", "@njit\ndef f(a):\n    g(a) # <>\n"],
    [
      "a class whose base lists its members",
      "class B:\n    def all(self):\n        return dir(type(self))\nclass C(B):\n    def f(self):\n        g(self) # <>\n",
    ],
    ["an old-style class method", "class C:\n    def f(cls):\n        cls.g() # <>\n    f = classmethod(f)\n"],
    ["a class property", "class C:\n    @classproperty\n    def f(cls):\n        cls.g() # <>\n"],
    [
      "a method that another class borrows",
      "class C:\n    def f(self):\n        self.g() # <>\nclass D:\n    f = C.f\n",
    ],
    ["a static method that hides its class", "class C:\n    @staticmethod\n    def f(C):\n        g() # <>\n"],
    ["a decorated function that opens its block", "@now\ndef f():\n    g() # <>\n"],
    ["a yield in a coroutine", "import types\n@types.coroutine\ndef f():\n    yield from g() # <>\n"],
    ["a result that is only held", "def f():\n    guard = Guard() # <>\n    g()\n"],
    ["a class that lists its members", "class C:\n    def __dir__(self):\n        g(self) # <>\n"],
    ["a method that rebinds self", "class C:\n    def f(self, a):\n        self = a\n        self.g() # <>\n"],
    [
      "a call of a function that counts frames",
      "def _warn():\n    warn('x', stacklevel=3)\ndef f():\n    _warn() # <>\n",
    ],
  ])("%s", (_, code) => {
    expect(marked(code).cut).toBeUndefined();
  });
});

it.each([
  ["self.seen", true],
  ["self.__seen", false],
  ["super().seen", false],
])("moves %s out of its class: %s", (value, moves) => {
  const { site, statements } = marked(`class C:\n    def f(self):\n        g(${value}) # <>\n`);
  expect(cutOf(statements, site, site.source.root.statements[0]) !== undefined).toBe(moves);
});

describe("the new function", () => {
  it("does not await because of a comment", () => {
    expect(extracted(def("g('async with') # <>", "h()"))).not.toContain("await");
  });

  it("has no hint that a member of its class would hide", () => {
    const code = "class C:\n    def f(self, xs: list[int]):\n        g(xs) # <>\n    def list(self):\n        pass\n";
    expect(extracted(code)).toContain("def _new(xs) -> None:");
  });

  it("exists by the time that a decorator calls its caller", () => {
    const code = extracted(
      "def now(f):\n    return f(3)\n@now\ndef f(a):\n    b = a * 2 # <>\n    return b\nprint(f)\n",
    );
    expect(execFileSync("python3", ["-c", code], { encoding: "utf8" })).toBe("6\n");
  });

  it("turns a continue at the end of a loop into a return", () => {
    expect(extracted(def("for x in xs:", "    if not x: # <", "        continue", "    g(x) # >"))).toBe(
      `${def("for x in xs:", "    _new(x)")}\n\ndef _new(x):\n    if not x:\n        return\n    g(x)\n`,
    );
  });

  it("tells its caller when to leave the loop", () => {
    const result = extracted(def("for x in xs:", "    g(x) # <", "    if x: # >", "        break"));
    expect(result).toContain("        if _new(x):\n            break\n");
    expect(result).toContain("    if x:\n        return True\n    return False\n");
  });

  it("hands back an early result that cannot be None", () => {
    const result = extracted(def("if a: # <", "    return [a]", "if b: # >", "    return [b]", "return g()"));
    expect(result).toContain("    result = _new(a, b)\n    if result is not None:\n        return result\n");
  });

  it("is a method, a class method or a static one, as it needs", () => {
    const method = (decorator, first, line) =>
      extracted(`class C:\n${decorator}    def f(${first}, a):\n        ${line} # <>\n`);
    expect(method("", "self", "self.__g(a)")).toContain("        self._new(a)\n\n    def _new(self, a):\n");
    expect(method("", "self", "super().f(a)")).toContain("    def _new(self, a):\n");
    expect(method("", "self", "g(a)")).toContain("    @staticmethod\n    def _new(a):\n");
    expect(method("    @classmethod\n", "cls", "cls.g(a)")).toContain("    @classmethod\n    def _new(cls, a):\n");
    expect(method("    @staticmethod\n", "b", "g(a)")).toContain("        C._new(a)\n");
  });

  it("is awaited, or yielded from", () => {
    expect(extracted("async def f(a):\n    await g(a) # <>\n")).toBe(
      "async def f(a):\n    await _new(a)\n\n\nasync def _new(a):\n    await g(a)\n",
    );
    expect(extracted("def f(a):\n    yield a # <>\n")).toContain("    yield from _new(a)\n");
  });

  it("carries the hints that are known, less a None that was ruled out", () => {
    const code =
      "def f(a: Optional[Order], b: int) -> str:\n    if a is None:\n        return ''\n    c = len(a.lines) # <\n    g(b) # >\n    return str(c)\n";
    expect(extracted(code)).toContain("def _new(a: Order, b: int) -> int:");
  });

  it("has no quotes round a hint, and a hint for two results, where hints are never evaluated", () => {
    const code =
      "def f(a: int) -> int:\n    seen: Seen = g()\n    b = len(seen) # <\n    c = len(a) # >\n    return b + c\n";
    expect(extracted(code)).toContain('def _new(a: int, seen: "Seen"):');
    expect(extracted(`from __future__ import annotations\n${code}`)).toContain(
      "def _new(a: int, seen: Seen) -> tuple[int, int]:",
    );
  });

  it("is not handed a module that its caller imports", async () => {
    const cases =
      "    # Compute the rate.\n    if a:\n        rate = os.x if b else 1\n    elif b:\n        rate = 2 if a else 3\n    else:\n        rate = 4 if g() else 5\n";
    const rest = `    g()\n\n${cases}\n    for x in b:\n        if x:\n            g(x, rate)\n${"    if a and b:\n        g(a)\n".repeat(3)}`;
    const split = async (text) => (await rewritten(text, { rules: ["extract-function"] })).text;
    expect(await split(`import os\ndef f(a, b):\n${rest}`)).toContain("_compute_rate(a, b)");
    expect(await split(`def f(a, b):\n    import os\n${rest}`)).not.toContain(", os)");
  });

  it("keeps tabs, line ends and the inside of a string", () => {
    const code = 'def f(a):\n\tif a:\n\t\tg("""x # <>\n\t\ty""")\n'
      .replace(" # <>", "")
      .replace('g("""x', 'g(a) # <\n\t\tg("""x # >');
    const { site, statements, cut } = marked(code);
    expect(applyEdits(site.source.text, extraction(cut, "_new", statements[0].start, site))).toContain(
      'def _new(a):\n\tg(a)\n\tg("""x\n\t\ty""")\n',
    );
  });
});

describe("its name comes from", () => {
  const branches = ["    if a:", "        g(a)", "    g(b) # >"];
  it.each([
    [
      "the comment above",
      ["g()", "# Now strip the trailing blanks, if any.", "if a: # <>", "    g(a)", "    g(b)"],
      "_strip_trailing_blanks",
    ],
    ["the value", ["g()", "total = 0 # <", "for x in xs: # >", "    total += x.price", "return total"], "_sum_total"],
    ["the case", ["if a.kind == 'refund':", "    g() # <", ...branches, "g()"], "_handle_refund_kind"],
    [
      "two types",
      ["if issubclass(a, list) or issubclass(a, tuple):", "    g() # <", ...branches, "g()"],
      "_handle_list_or_tuple",
    ],
    ["the type", ["if isinstance(a, OrderLine):", "    g() # <", ...branches, "g()"], "_handle_order_line"],
    [
      "what it checks",
      [
        "for order in xs:",
        "    if not order.id: # <",
        "        raise ValueError",
        "    if order.n < 0: # >",
        "        raise ValueError",
        "g()",
      ],
      "_check_order",
    ],
  ])("%s", (_, lines, name) => {
    expect(named(def(...lines))).toBe(name);
  });

  it("its checks, and not its caller's verb, if it only raises", () => {
    const checks = "        if a.path: # <\n            raise E\n        if b.domain: # >\n            raise E\n";
    expect(named(`def serialize(a, b):\n    if a.name.startswith("host"):\n${checks}    g()\n`)).toBe(
      "_check_host_prefix",
    );
  });

  it("no comment that lacks a noun", () => {
    expect(named(def("g()", "# Find next ; and =", "if a > b: # <>", "    g(a)", "    h(b)"))).toBeUndefined();
  });

  it("nowhere, if nothing says what the code is for", () => {
    expect(named(def("g()", "if a > b: # <>", "    g(a)", "    h(b)"))).toBeUndefined();
  });

  it("never a name that is taken, or that a lookup by prefix could find", () => {
    const lines = ["if a.kind == 'refund':", "    g() # <", ...branches, "g()"];
    expect(named(`${def(...lines)}_handle_refund_kind = 1\n`)).not.toBe("_handle_refund_kind");
    expect(named(def(...lines, "getattr(a, '_handle_' + b)"))).toBeUndefined();
  });
});

describe("on a whole module", () => {
  const library = (name) =>
    execFileSync("python3", ["-c", `import ${name}; print(open(${name}.__file__).read(), end="")`], {
      encoding: "utf8",
    });

  it("splits the standard library's plist writer by type, and settles", async () => {
    const { text } = await rewritten(library("plistlib"), { rules: ["extract-function"] });
    expect(text).toContain("def _write_int(self, value):");
  });

  const nested = python`
    def one(a):  # xiyou: skip
        if a:
            if a.b:
                g(a)

    # xiyou: skip
    def two(a):
        if a:
            if a.b:
                g(a)

    def three(a):
        if a:  # xiyou: skip
            if a.b:
                g(a)
        if a.c:
            if a.d:
                g(a)

    def four(a):
        if a:
            if a.b:
                g(a)
  `;
  const scopes = async (text, only = undefined) =>
    (await rewrite({ file: "m.py", text, rules: selectRules(["merge-nested-ifs"]), excluded: [], only })).steps.map(
      ({ scope, line }) => `${scope}:${line}`,
    );

  it("leaves what is marked to be skipped", async () => {
    expect(await scopes(nested)).toEqual(["three:16", "four:21"]);
    expect(await scopes(`# xiyou: skip-file\n${nested}`)).toEqual([]);
  });

  it("changes only the functions that are asked for", async () => {
    expect(await scopes(nested, ["four"])).toEqual(["four:21"]);
  });
});
