import { describe, expect, it } from "vitest";
import { rules, selectRules } from "../../src/rewrite/index.ts";
import { elseIfToElif } from "../../src/rewrite/rules/else-if-to-elif.ts";
import { guardClause } from "../../src/rewrite/rules/guard-clause.ts";
import { loopToAnyAll } from "../../src/rewrite/rules/loop-to-any-all.ts";
import { loopToComprehension } from "../../src/rewrite/rules/loop-to-comprehension.ts";
import { mergeNestedIfs } from "../../src/rewrite/rules/merge-nested-ifs.ts";
import { removeRedundantElse } from "../../src/rewrite/rules/remove-redundant-else.ts";
import { def, expectRewrite, isOffered } from "./expectations.ts";

const inside = (text) => text.replace(/^/gm, "    ");
const WORK = "for x in xs:\n    if x:\n        for y in x:\n            use(y)\ndone()";

function declines(rule, cases) {
  it.each(Object.entries(cases))("declines %s", (_, body) => {
    expect(isOffered(rule, /^(class|def|async|from) /.test(body) ? body : def(body))).toBe(false);
  });
}

function rewrites(rule, cases) {
  it.each(Object.entries(cases))("%s", (_, [before, after]) => expectRewrite(rule, def(before), def(after)));
}

it.each(rules)("$name does what its example shows", async (rule) => {
  expect(isOffered(rule, rule.example.before)).toBe(true);
  await expectRewrite(rule, rule.example.before, rule.example.after);
});

describe("selectRules", () => {
  it("takes names and families, and defaults to all", () => {
    expect(selectRules(undefined)).toEqual(rules.map(({ name }) => name));
    expect(selectRules([" Guard-Clause"])).toEqual(["guard-clause"]);
    expect(selectRules(["readability"])).toContain("merge-nested-ifs");
  });
  it("lists the choices for an unknown word", () => {
    expect(() => selectRules(["tidy"])).toThrow(/"tidy".*duplication.*guard-clause/);
  });
});

describe("guard-clause", () => {
  const guarded = (test, negation) => [`if ${test}:\n${inside(WORK)}`, `if ${negation}:\n    return\n${WORK}`];
  const tail = `if a:\n${inside(WORK)}`;
  rewrites(guardClause, {
    "wraps an ordering, for NaN and sets": guarded("a < b", "not (a < b)"),
    "wraps an equality, for classes that define != apart": guarded("a == 1", "not (a == 1)"),
    "flips a comparison of integers": guarded("len(a) > 1", "len(a) <= 1"),
    "wraps a chain": guarded("a is b is None", "not (a is b is None)"),
    "distributes over and": guarded("a is not None and not b", "a is None or b"),
    "keeps a walrus in parentheses": guarded("n := a()", "not (n := a())"),
    "keeps a ternary in parentheses": guarded("a if b else xs", "not (a if b else xs)"),
    "continues in a loop": [`while b():\n${inside(tail)}`, `while b():\n${inside(`if not a:\n    continue\n${WORK}`)}`],
    "returns from a loop's else": [
      `while b():\n    pass\nelse:\n${inside(tail)}`,
      `while b():\n    pass\nelse:\n${inside(`if not a:\n    return\n${WORK}`)}`,
    ],
    "raises first": [`${tail}\nelse: raise E  # why`, `if not a:\n    raise E  # why\n${WORK}`],
    "moves a failure that followed": [`${tail}\n    return 1\nraise E`, `if not a:\n    raise E\n${WORK}\nreturn 1`],
    "spells None where others return values": [
      `${tail}\n    return 1`,
      `if not a:\n    return None\n${WORK}\nreturn 1`,
    ],
  });
  const within = `with b:\n${inside(tail)}`;
  declines(guardClause, {
    "code after the if": `${tail}\nafter()`,
    "code after an outer block": `${within}\nafter()`,
    "a try with an else": `try:\n${inside(within)}\nexcept E:\n    pass\nelse:\n    after()`,
    "a finally": `try:\n    b()\nfinally:\n${inside(within)}`,
    "an except*": `try:\n    b()\nexcept* E:\n${inside(within)}`,
    "a class body": `class C:\n${inside(within)}\n`,
    "moving a use above its global": `if a:\n    global g\n${inside(WORK)}\nelse:\n    return g`,
    "a test that a comment explains": `# If there is one, use it.\n${tail}`,
    "burying a raise": `${tail}\n    raise E\nreturn 1`,
    "a short body": "if a:\n    b()",
  });
});

describe("remove-redundant-else", () => {
  const rest = "for x in xs:\n    use(x)";
  rewrites(removeRedundantElse, {
    "keeps the comments around the else": [
      `if a:\n    return\n    # one\n# two\nelse:  # three\n    # four\n${inside(rest)}\n    # five\n# six\nb()`,
      `if a:\n    return\n    # one\n# two\n# three\n# four\n${rest}\n# five\n# six\nb()`,
    ],
    "takes a body on the line of its else": [
      `${rest}\nif a: return 1\nelse: b(); return 2  # why`,
      `${rest}\nif a: return 1\nb(); return 2  # why`,
    ],
    "leaves the inside of a string": [
      `${rest}\nif a:\n    return\nelse:\n    b('''x\n    y''', f'''{a}\n    z''')`,
      `${rest}\nif a:\n    return\nb('''x\n    y''', f'''{a}\n    z''')`,
    ],
  });
  const otherwise = `\nelse:\n${inside(rest)}`;
  declines(removeRedundantElse, {
    "a branch that only sometimes leaves": `if a:\n    if b:\n        return${otherwise}`,
    "an earlier link that stays": `if a:\n    b()\nelif b:\n    return${otherwise}`,
    "a with, which may swallow the raise": `if a:\n    with b:\n        raise E${otherwise}`,
    "a handler that stays": `if a:\n    try:\n        return b()\n    except E:\n        pass${otherwise}`,
    "an endless loop that breaks": `if a:\n    while True:\n        break${otherwise}`,
    "a match with no default": `if a:\n    match b:\n        case None:\n            return${otherwise}`,
    "a directive on the else": `if a:\n    return\nelse:  # pragma: no cover\n${inside(rest)}`,
  });
});

describe("merge-nested-ifs", () => {
  rewrites(mergeNestedIfs, {
    "keeps parentheses": ["if n := a():\n    if b if n else xs: g()", "if (n := a()) and (b if n else xs):\n    g()"],
    "merges the last elif": [
      "if a:\n    g()\nelif b:\n    if xs:\n        h()",
      "if a:\n    g()\nelif b and xs:\n    h()",
    ],
  });
  declines(mergeNestedIfs, {
    "an outer else": "if a:\n    if b:\n        g()\nelse:\n    h()",
    "an inner else": "if a:\n    if b:\n        g()\n    else:\n        h()",
    "a comment between": "if a:\n    # why\n    if b:\n        g()",
    "a line too long": `if ${"a".repeat(50)}:\n    if ${"b".repeat(50)}:\n        g()`,
  });
});

describe("else-if-to-elif", () => {
  rewrites(elseIfToElif, {
    "keeps a comment and the alignment": [
      "if a:\n    g()\nelse:\n    # why\n    if (b and\n        xs):\n        h()",
      "if a:\n    g()\n# why\nelif (b and\n      xs):\n    h()",
    ],
  });
  declines(elseIfToElif, { "more in the else": "if a:\n    g()\nelse:\n    if b:\n        h()\n    k()" });
});

describe("loop-to-comprehension", () => {
  const fill = (line, head = "x in xs") => `out = []\nfor ${head}:\n    if x:\n        ${line}`;
  const plain = fill("out.append(x)");
  rewrites(loopToComprehension, {
    "goes where the loop was": [
      "out: list = []\nxs = a()\nfor x in xs:\n    if not x:\n        continue\n    out.append((x, 1))\nb(out)",
      "xs = a()\nout: list = [(x, 1) for x in xs if x]\nb(out)",
    ],
    "wraps a bare tuple": [
      `${fill("out.append(x)", "x in (a), (b)")}\nreturn out`,
      "return [x for x in ((a), (b)) if x]",
    ],
    "wraps a ternary": [fill("out.append(x)", "x in a if b else xs"), "out = [x for x in (a if b else xs) if x]"],
    "takes a generator": [fill("out.append(y for y in a)"), "out = [(y for y in a) for x in xs if x]"],
    "builds a dictionary": [fill("out[x] = g(x)").replace("[]", "{}"), "out = {x: g(x) for x in xs if x}"],
    "builds a set": [fill("out.add(x)").replace("[]", "set()"), "out = {x for x in xs if x}"],
    "allows a variable that is bound again": [
      `${plain}\nfor x in a:\n    g(x)`,
      "out = [x for x in xs if x]\nfor x in a:\n    g(x)",
    ],
  });
  declines(loopToComprehension, {
    "a list not known to be one": plain.replace("[]", "a()"),
    "a shared list": plain.replace("out = []", "out = b = []"),
    "a list that was used": plain.replace("[]", "[]\nb(out)"),
    "a global list": `global out\n${plain}`,
    "a list that a closure sees": `g = lambda: out\n${plain}`,
    "a loop that reads the list": fill("out.append(len(out))"),
    "a variable read afterwards": `${plain}\nb(x)`,
    "a variable read on the next turn": `x = 0\nwhile a():\n    b(x)\n${inside(plain)}`,
    "a variable that would turn global": `b(x)\n${plain}`,
    "a captured variable": fill("out.append(lambda: x)"),
    "an attribute as the variable": fill("out.append(x)", "a.x in xs"),
    "an inner variable read before it is bound": "out = []\nfor x in xs:\n    for b in b:\n        out.append(b)",
    "for-else": `${plain}\nelse:\n    b()`,
    "a try": `try:\n${inside(plain)}\nfinally:\n    b(out)`,
    "a with": `with a:\n${inside(plain)}\nb(out)`,
    "a class body": `class C:\n${inside(plain)}\n`,
    "a yield": fill("out.append((yield x))"),
    "a walrus": fill("out.append(n := x)"),
    "a bare super": fill("out.append(super().g(x))"),
    "locals()": `${plain}\nreturn locals()`,
    "a starred argument": fill("out.append(*x)"),
    "an async for": `async ${def(plain.replace("for", "async for"))}`,
    "a key and a value that both run code": fill("out[g(x)] = h(x)").replace("[]", "{}"),
    "a slice": fill("out[x:] = x").replace("[]", "{}"),
    "a shadowed set": `set = a\n${fill("out.add(x)").replace("[]", "set()")}`,
    "a comment in the loop": fill("out.append(x)  # why"),
  });
});

describe("loop-to-any-all", () => {
  const search = (test) => `for x in xs:\n    if ${test}:\n        return True\nreturn False`;
  const flag = "found = False\nfor x in xs:\n    if x > 1:\n        found = True\n        break\nb(found)";
  rewrites(loopToAnyAll, {
    "answers with a real boolean": [search("x.size"), "return any(x.size for x in xs)"],
    "does not flip an ordering": [
      "for x in xs:\n    if x < 0:\n        return False\nreturn True",
      "return not any(x < 0 for x in xs)",
    ],
    "prefers all to a double negative": [
      "for x in xs:\n    if x not in a:\n        return False\nreturn True",
      "return all(x in a for x in xs)",
    ],
    "replaces a flag": [flag, "found = any(x > 1 for x in xs)\nb(found)"],
  });
  declines(loopToAnyAll, {
    "a flag with no break": flag.replace("\n        break", ""),
    "a match that is used": `${flag}\nb(x)`,
    "1 and 0": search("x").replace("True", "1").replace("False", "0"),
    "next, whose StopIteration would change": search("next(x)"),
    "a callback, for the same reason": search("a(x)"),
    "a shadowed any": `from numpy import any\n${def(search("x"))}`,
    "a star import": `from numpy import *\n${def(search("x"))}`,
  });
});
