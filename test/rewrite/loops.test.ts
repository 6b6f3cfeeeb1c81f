import { describe, expect, it } from "vitest";
import { counterToEnumerate } from "../../src/rewrite/rules/counter-to-enumerate.ts";
import { ifToDictMethod } from "../../src/rewrite/rules/if-to-dict-method.ts";
import { ifToMinMax } from "../../src/rewrite/rules/if-to-min-max.ts";
import { iterateDirectly } from "../../src/rewrite/rules/iterate-directly.ts";
import { loopToExtend } from "../../src/rewrite/rules/loop-to-extend.ts";
import { loopToJoin } from "../../src/rewrite/rules/loop-to-join.ts";
import { loopToNext } from "../../src/rewrite/rules/loop-to-next.ts";
import { loopToSum } from "../../src/rewrite/rules/loop-to-sum.ts";
import { def, expectRewrite, isOffered } from "./expectations.ts";

/** Enough branching that the function does not count as simple. */
const busy = (code) => def("if a and b or xs: g()", code);

/** Each refusal is one small change to the first rewrite, so nothing else can be the cause. */
function cases(rule, rewrites, refusals) {
  describe(rule.name, () => {
    it.each(rewrites)("rewrites %j", (before, after) => expectRewrite(rule, busy(before), busy(after)));
    it.each(refusals)("declines %s", (_, from, to) => {
      expect(isOffered(rule, busy(rewrites[0][0].replace(from, to)))).toBe(false);
    });
  });
}

cases(
  loopToSum,
  [
    ["n = 0\nfor x in xs:\n    n += len(x)\ng(n)", "n = sum(len(x) for x in xs)\ng(n)"],
    ["n = 0\nfor x in xs:\n    if x:\n        n = n + 1\nreturn n", "return sum(1 for x in xs if x)"],
  ],
  [
    ["what may be floats", "len(x)", "x"],
    ["another start", "n = 0", "n = 0.0"],
    ["a loop that reads the total", "len(x)", "len(x[n])"],
    ["a shadowed sum", "g(n)", "sum = n"],
    ["a call of next", "len(x)", "len(next(x))"],
    ["a subtraction", "+=", "-="],
  ],
);

cases(
  loopToJoin,
  [
    ['s = ""\nfor x in xs:\n    s += str(x) + ","\ng(s)', 's = "".join(str(x) + "," for x in xs)\ng(s)'],
    ['s = ""\nfor x in xs:\n    s = s + str(x) + ","\nreturn s', 'return "".join(str(x) + "," for x in xs)'],
    ['s = ""\nfor x in xs:\n    s = s + "%02x" % x\nreturn s', 'return "".join("%02x" % x for x in xs)'],
  ],
  [
    ["a piece that may not be a string", "str(x)", "x"],
    ["a start that is not empty", 's = ""', "s = a"],
    ["a loop that reads the string", "str(x)", "str(s)"],
    ["prepending", 's += str(x) + ","', "s = str(x) + s"],
  ],
);

cases(
  loopToNext,
  [
    ["for x in xs:\n    if x.ok:\n        return x\nreturn b", "return next((x for x in xs if x.ok), b)"],
    [
      "y = None\nfor x in xs:\n    if x.ok:\n        y = x.id\n        break\ng(y)",
      "y = next((x.id for x in xs if x.ok), None)\ng(y)",
    ],
  ],
  [
    ["a fallback that runs code", "return b", "return g()"],
    ["a fallback that may be unbound", /^([\s\S]*)return b/g, "if a: c = 1\n$1return c"],
    ["a callback", "x.ok", "a(x)"],
    ["a slice, which is work and not a match", "return x", "return x[1:]"],
    ["a constant result", "return x", "return True"],
    ["a search too long for a line", "x.ok", `x.${"long".repeat(14)}`],
  ],
);

cases(
  loopToExtend,
  [["ys = [a]\nfor x in xs:\n    ys.append(x)\ng(ys)", "ys = [a]\nys.extend(xs)\ng(ys)"]],
  [
    ["what may not be a list", "[a]", "a"],
    ["a list that is still empty", "[a]", "[]"],
    ["a list with another name", "[a]", "[a]\nxs = ys"],
    ["a loop over the list itself", "in xs", "in ys"],
    ["a loop variable that is read later", "g(ys)", "g(x)"],
  ],
);

cases(
  counterToEnumerate,
  [
    ["i = 0\nfor x in xs:\n    g(i, x)\n    i += 1", "for i, x in enumerate(xs):\n    g(i, x)"],
    [
      "i = 0\nfor k, v in xs:\n    i += 1\n\n    if v:\n        continue\n    g(i)",
      "for i, (k, v) in enumerate(xs, start=1):\n    if v:\n        continue\n    g(i)",
    ],
  ],
  [
    ["a continue that skips the count", "g(i, x)", "if x: continue"],
    ["a counter that is read later", "i += 1", "i += 1\ng(i)"],
    ["a counter that is set elsewhere", "g(i, x)", "i = g(x)"],
    ["a counter in the header", "in xs", "in xs[i:]"],
    ["a captured counter", "g(i, x)", "g(lambda: i)"],
    ["an id", "i = 0", "i = 1000"],
    ["a range", "in xs", "in range(a)"],
    ["another stride", "+= 1", "+= 2"],
    ["an unknown start", "i = 0", "i = a"],
    ["a comment on the count", "i += 1", "# next row\n    i += 1"],
    ["an else", "i += 1", "i += 1\nelse:\n    g(i)"],
  ],
);

cases(
  iterateDirectly,
  [
    ["rows = list(xs)\nfor i in range(len(rows)):\n    g(rows[i])", "rows = list(xs)\nfor row in rows:\n    g(row)"],
    [
      "d = dict(xs)\nfor k in d.keys():\n    v = d[k]\n    g(k, v)",
      "d = dict(xs)\nfor k, v in d.items():\n    g(k, v)",
    ],
    [
      "rows = list(xs)\nfor i in range(len(rows)):\n    g(rows[i])\ng(i)",
      "rows = list(xs)\nfor i, row in enumerate(rows):\n    g(row)\ng(i)",
    ],
  ],
  [
    ["what may be a mapping", "list(xs)", "xs"],
    ["a list that another holds", "list(xs)", "list(xs)\na.keep(rows)"],
    ["a list whose method another holds", "list(xs)", "list(xs)\ng = rows.pop"],
    ["a list that grows", "g(rows[i])", "rows.append(rows[i])"],
    ["a store", "g(rows[i])", "rows[i], a = g(rows[i])"],
    ["a comprehension's own index", "g(rows[i])", "g([rows[i] for i in a])"],
    ["a deletion", "g(rows[i])", "del rows[i]"],
    ["an index that moves", "g(rows[i])", "i += 1; g(rows[i])"],
    ["a name that is taken", "g(rows[i])", "g(rows[i], row)"],
    ["a list whose name has no singular", /rows/g, "status"],
  ],
);

cases(
  ifToMinMax,
  [
    ["if b < a:\n    a = b", "a = min(a, b)"],
    ["n = len(xs)\nif n <= 0:\n    n = 0", "n = len(xs)\nn = max(n, 0)"],
  ],
  [
    ["a tie that takes the new value", "<", "<="],
    ["the mirrored question of unknown types", "b < a", "a > b"],
    ["a value that runs code", /\bb\b/g, "g()"],
    ["an attribute", /\ba\b/g, "a.low"],
    ["another value", "a = b", "a = xs"],
    ["a shadowed min", "a = b", "a = b\nmin = 1"],
  ],
);

cases(
  ifToDictMethod,
  [
    ["d = dict(xs)\nif a in d:\n    y = d[a]\nelse:\n    y = b", "d = dict(xs)\ny = d.get(a, b)"],
    ["d = dict(xs)\nif a in d:\n    return d[a]\nreturn None", "d = dict(xs)\nreturn d.get(a)"],
    ["d = dict(xs)\nif a in d:\n    d[a] = d[a] + 1\nelse:\n    d[a] = 1", "d = dict(xs)\nd[a] = d.get(a, 0) + 1"],
    ["d = dict(xs)\nif a not in d:\n    d[a] = 1", "d = dict(xs)\nd.setdefault(a, 1)"],
    ["d = {}\nif a in d:\n    d[a].append(b)\nelse:\n    d[a] = [b]", "d = {}\nd.setdefault(a, []).append(b)"],
    [
      "d = {}\nfor x in xs:\n    if x in d:\n        d[x] += 1\n    else:\n        d[x] = 1\ng(d)",
      "d = {}\nfor x in xs:\n    d[x] = d.get(x, 0) + 1\ng(d)",
    ],
  ],
  [
    ["what may be another mapping", "dict(xs)", "xs"],
    ["a fallback that runs code", "y = b", "y = g()"],
    ["a fallback that may be unbound", "y = b", "y = c\nc = 1"],
    ["a key that runs code", /\ba\b/g, "g()"],
    ["two targets", "y = b", "z = b"],
    ["counts that may be arrays", /y = d\[a\]([\s\S]*)y = b/g, "d[a] += 1$1d[a] = 1"],
  ],
);

it("does not extend by an object while working out its length", () => {
  const code = def("out = [0]", "for x in a:\n    out.append(x)", "return len(out)");
  expect(isOffered(loopToExtend, code)).toBe(true);
  expect(isOffered(loopToExtend, code.replace("def f", "def __len__"))).toBe(false);
});
