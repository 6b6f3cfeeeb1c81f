import { describe, expect, it } from "vitest";
import { breakToCondition } from "../../src/rewrite/rules/break-to-condition.ts";
import { conditionalExpression } from "../../src/rewrite/rules/conditional-expression.ts";
import { hoistCommonCode } from "../../src/rewrite/rules/hoist-common-code.ts";
import { invertEmptyBranch } from "../../src/rewrite/rules/invert-empty-branch.ts";
import { mergeBranches } from "../../src/rewrite/rules/merge-branches.ts";
import { nameCondition } from "../../src/rewrite/rules/name-condition.ts";
import { removeDeadCode } from "../../src/rewrite/rules/remove-dead-code.ts";
import { removeFlag } from "../../src/rewrite/rules/remove-flag.ts";
import { removeUnusedLocal } from "../../src/rewrite/rules/remove-unused-local.ts";
import { returnFromBranches } from "../../src/rewrite/rules/return-from-branches.ts";
import { simplifyCondition } from "../../src/rewrite/rules/simplify-condition.ts";
import { useConditionDirectly } from "../../src/rewrite/rules/use-condition-directly.ts";
import { def, expectRewrite, isOffered } from "./expectations.ts";

/** Makes a function complex enough for the planner to look at. */
const BUSY = "for w in xs:\n    while w():\n        use(w)";
const inside = (text) => text.replace(/^/gm, "    ");
const either = (test, one, other) => `if ${test}:\n${inside(one)}\nelse:\n${inside(other)}`;

function examine(rule, rewrites, declines) {
  describe(rule.name, () => {
    it.each(Object.entries(rewrites))("%s", async (_, [before, after]) => {
      await expectRewrite(rule, def(BUSY, before), def(BUSY, after));
      const saved = (body) => def(BUSY, body).replaceAll("    ", "\t").replaceAll("\n", "\r\n");
      await expectRewrite(rule, saved(before), saved(after));
    });
    it.each(Object.entries(declines))("declines %s", (_, body) => {
      expect(isOffered(rule, /^(class|def|from) /.test(body) ? body : def(body))).toBe(false);
    });
  });
}

examine(
  mergeBranches,
  {
    "joins guards": ["if a:\n    return 1\nif b:\n    return 1\ngo()", "if a or b:\n    return 1\ngo()"],
    "joins inside a chain, with brackets": [
      "if xs:\n    go()\nelif n := a():\n    stop()\nelif a and b:\n    stop()",
      "if xs:\n    go()\nelif (n := a()) or (a and b):\n    stop()",
    ],
    "joins a repeated else": [
      either("a", either("b", "go()", "stop()"), "stop()"),
      either("a and b", "go()", "stop()"),
    ],
  },
  {
    "two ifs that may both run": "if a:\n    go()\nif b:\n    go()",
    "a guard that ends a chain": "if xs:\n    go()\nelif a:\n    return\nif b:\n    return",
    "strings that differ in a space": "if a:\n    go('x y')\nelif b:\n    go('xy')",
    "a comment on a case": "if a:\n    go()\nelif b:  # rare\n    go()",
    "a comment on the first guard": "# rare\nif a:\n    return\nif b:\n    return",
    "a tangle": "if a and b:\n    go()\nelif xs and b:\n    go()",
    "a test for tools": "if a:\n    go()\nelif TYPE_CHECKING:\n    go()",
    "an else that differs": either("a", either("b", "go()", "stop()"), "wait()"),
  },
);

examine(
  hoistCommonCode,
  {
    "moves a head past an identity test": [
      either("a is None", "log()\ngo()", "log()\nstop()"),
      `log()\n${either("a is None", "go()", "stop()")}`,
    ],
    "moves a constant past any test": [
      either("a()", "n = 0\ngo(n)", "n = 0\nstop(n)"),
      `n = 0\n${either("a()", "go(n)", "stop(n)")}`,
    ],
    "drops an else that is left empty": [either("a", "go()\nlog()", "log()"), "if a:\n    go()\nlog()"],
    "passes a branch that leaves": [
      "if a:\n    go()\n    log()\nelif b:\n    stop()\n    log()\nelse:\n    raise E",
      "if a:\n    go()\nelif b:\n    stop()\nelse:\n    raise E\nlog()",
    ],
  },
  {
    "a chain with no else": "if a:\n    go()\n    log()\nelif b:\n    stop()\n    log()",
    "a branch that ends otherwise": "if a:\n    go()\n    log()\nelif b:\n    wait()\nelse:\n    stop()\n    log()",
    "a head that may change the tested list": either("xs", "xs.clear()\ngo()", "xs.clear()\nstop()"),
    "a head that sets what is tested": either("a is None", "a = 1\ngo()", "a = 1\nstop()"),
    "a head before a call": either("a()", "log()\ngo()", "log()\nstop()"),
    "a head before a global's test": either("G is None", "log()\ngo()", "log()\nstop()"),
    "a head that a handler could see": `try:\n${inside(either("a()", "b = 0\ngo()", "b = 0\nstop()"))}\nexcept E:\n    use(b)`,
    "a commented tail": either("a", "go()\n# why\nlog()", "stop()\nlog()"),
    "a shared line": either("a", "go(); log()", "stop(); log()"),
  },
);

const verdict = (test, sense = true) =>
  `if ${test}:\n    return ${sense ? "True" : "False"}\nreturn ${sense ? "False" : "True"}`;
examine(
  useConditionDirectly,
  {
    "keeps the type": [verdict("a"), "return bool(a)"],
    "does not trust == to give a boolean": [verdict("a == b"), "return bool(a == b)"],
    "wraps an ordering, for NaN": [verdict("a < b", false), "return not (a < b)"],
    "keeps the type under two negations": [verdict("not a", false), "return bool(a)"],
    "does not hand out an operand": [verdict("not a or b", false), "return not (not a or b)"],
    assigns: [either("a in xs", "b.ok = False", "b.ok = True"), "b.ok = a not in xs"],
    "absorbs a default": ["ok = False\nif a is b:\n    ok = True\nuse(ok)", "ok = a is b\nuse(ok)"],
  },
  {
    "a shadowed bool": `bool = a\n${verdict("b")}`,
    "two targets": either("a", "b = True", "xs = False"),
    "one and zero": either("a", "return 1", "return 0"),
    "a default that the test reads": "ok = False\nif a(ok):\n    ok = True",
    "a default that a handler reads": "try:\n    ok = False\n    if a():\n        ok = True\nexcept E:\n    use(ok)",
    "a default on an object": "b.ok = False\nif a():\n    b.ok = True",
    "a comment": either("a", "return True  # why", "return False"),
    "the last of a row of checks": `if b:\n    return False\n${verdict("a", false)}`,
  },
);

examine(
  conditionalExpression,
  {
    returns: [either("a", "return 1", "return b"), "return 1 if a else b"],
    "drops a not": [either("not a", "b.n = 1", "b.n = 2"), "b.n = 2 if a else 1"],
    "updates a local": [either("a()", "b += 1", "b += 2"), "b += 1 if a() else 2"],
    "appends to a known list": [
      `ys = []\n${either("a", "ys.append(1)", "ys.append(b)")}`,
      "ys = []\nys.append(1 if a else b)",
    ],
    "falls back with or": [either("a", "n = a", "n = b()"), "n = a or b()"],
  },
  {
    "an update, which reads its target first": either("a()", "b.n += 1", "b.n += 2"),
    "two targets": either("a", "b = 1", "xs = 2"),
    "a method that the test may replace": either("a()", "b.send(1)", "b.send(2)"),
    "a keyword": either("a", "b(x=1)", "b(y=1)"),
    "two sums": either("a", "n = b + 1", "n = b + 2"),
    "a bare tuple": either("a", "return 1, 2", "return b"),
    "a choice in a choice": either("a", "n = 1 if b else 2", "n = 3"),
    "a long value": either("a", `n = ${"b".repeat(40)}`, "n = 3"),
    "a comment": either("a", "n = 1", "n = 3  # why"),
    "the end of a chain": "if b:\n    n = 0\nelif a:\n    n = 1\nelse:\n    n = 2",
  },
);

examine(
  invertEmptyBranch,
  {
    "turns the end of a chain": [
      `if b:\n    go()\nel${either("a", "pass", "stop()")}`,
      "if b:\n    go()\nelif not a:\n    stop()",
    ],
  },
  {
    "an ordering, for NaN": either("a < b", "pass", "go()"),
    "an explained pass": either("a", "pass  # done already", "go()"),
  },
);

const chosen = either("a", "n = 1", "n = 2");
examine(
  returnFromBranches,
  {
    "reaches nested branches": [
      `${either("b", chosen, "raise E")}\nreturn n`,
      either("b", either("a", "return 1", "return 2"), "raise E"),
    ],
  },
  {
    "a path that sets nothing": "if a:\n    n = 1\nelif b:\n    n = 2\nreturn n",
    "a read in a cleanup": `try:\n${inside(`${chosen}\nreturn n`)}\nfinally:\n    use(n)`,
    "a global": `global n\n${chosen}\nreturn n`,
    "a yield": `${either("a", "n = yield", "n = 2")}\nreturn n`,
    "a comment on the return": `${chosen}\nreturn n  # cents`,
  },
);

const search = (hit, more = "") =>
  `found = False\nfor x in xs:\n    if x:\n${inside(inside(hit))}${more}\nif not found:\n    fail()`;
const repeat = (body) => `done = False\nwhile not done:\n${inside(body)}`;
examine(
  removeFlag,
  {
    "uses the loop's else": [
      search("use(x)\nfound = True\nbreak"),
      "for x in xs:\n    if x:\n        use(x)\n        break\nelse:\n    fail()",
    ],
  },
  {
    "a flip without a break": search("found = True"),
    "a break without a flip": search("found = True\nbreak", "\n    if a:\n        break"),
    "a flag that is read later": `${search("found = True\nbreak")}\nuse(found)`,
    "a break that a cleanup may cancel": search("try:\n    found = True\n    break\nfinally:\n    continue"),
    "work after the flip": repeat("if a():\n    done = True\ngo()"),
    "a flip in an inner loop": repeat("for x in xs:\n    done = True"),
    "a computed flip": repeat("done = a()"),
    "a loop with an else": `${repeat("done = True")}\nelse:\n    go()`,
  },
);

const endless = (body) => `while True:\n${inside(body)}`;
const READ = "line = a()\nif not line:\n    break\nuse(line)";
examine(
  breakToCondition,
  {
    "reads in the test, in a file that does so already": [
      `use(n := 1)\n${endless(READ)}`,
      "use(n := 1)\nwhile line := a():\n    use(line)",
    ],
    "keeps a test for None": [
      `use(n := 1)\n${endless(READ.replace("not line", "line is None"))}`,
      "use(n := 1)\nwhile (line := a()) is not None:\n    use(line)",
    ],
  },
  {
    "syntax that the file does not need yet": endless(READ),
    "a test of something else": `use(n := 1)\n${endless(READ.replace("not line", "not b"))}`,
    "a loop with an else": `${endless("if a():\n    break\ngo()")}\nelse:\n    stop()`,
    "work before the test": endless("go()\nif a():\n    break\nstop()"),
    "an ordering, for NaN": endless("if a < b:\n    break\ngo()"),
    "an explained exit": endless("if a():\n    break  # end of file\ngo()"),
  },
);

const tested = (test) => `if ${test}:\n    go()`;
const plainer = (before, after, setup = "") => [setup + tested(before), setup + tested(after)];
examine(
  simplifyCondition,
  {
    "cancels negations": plainer("not not a", "a"),
    "keeps brackets as it cancels": plainer("b and not not (a or xs)", "b and (a or xs)"),
    "moves not into is": plainer("not a is None", "a is not None"),
    "applies De Morgan": plainer("xs and not (not a and b is not None)", "xs and (a or b is None)"),
    "lists values": plainer("b and (a == 'x' or a == 'y')", "b and a in ('x', 'y')"),
    "lists denied types": plainer(
      "not isinstance(a, int) and not isinstance(a, (str, bytes))",
      "not isinstance(a, (int, str, bytes))",
    ),
    "chains bounds": plainer("0 <= a and a < b", "0 <= a < b"),
    "turns a bound of an integer": plainer("n >= 0 and n < b", "0 <= n < b", "n = len(a)\n"),
    "tests a list's truth": plainer("len(ys) == 0", "not ys", "ys = list(a)\n"),
  },
  {
    "a double negation that makes a boolean": "return not not a",
    "a negated ordering, for NaN": tested("not a < b"),
    "a negated equality of unknown types": tested("not a == b"),
    "De Morgan where it adds negations": tested("not (a or b)"),
    "values that may be NaN": tested("a == b or a == xs"),
    "a subject that runs code": tested("a.kind == 1 or a.kind == 2"),
    "equalities whose value is used": "return a == 1 or a == 2",
    "inequalities of unknown types": tested("a != 1 and a != 2"),
    "a type that may not exist": tested("isinstance(a, str) or isinstance(a, unicode)"),
    "a type defined below": `${def(tested("isinstance(a, str) or isinstance(a, Late)"))}class Late: pass\n`,
    "a shadowed isinstance": `isinstance = b\n${tested("isinstance(a, str) or isinstance(a, int)")}`,
    "a middle that runs code": tested("0 < a() and a() < 9"),
    "turning a bound of unknown type": tested("a >= 0 and a < 9"),
    "the length of an unknown type": tested("len(a) == 0"),
    "a length whose value is used": "ys = []\nreturn len(ys) > 0",
    "a string that shows its code": "return f'{not a in b = }'",
  },
);

const TANGLE = "if a and b and (xs or a.late):";
examine(
  nameCondition,
  {},
  {
    "a condition with no comment": `${TANGLE}\n    go()`,
    "a comment that says something else": `# Send it off.\n${TANGLE}\n    go()`,
    "a check that may mean the opposite": `# Check if the order is valid.\n${TANGLE}\n    raise E`,
    "a name in use": `# Check if the order is late.\n${TANGLE}\n    go(order_is_late)`,
    "a short condition": "# Check if the order is late.\nif a and b:\n    go()",
  },
);

examine(
  removeDeadCode,
  {
    "drops a last return": ["go()\n\nreturn", "go()"],
    "drops a last continue": ["for x in xs:\n    go()\n    continue", "for x in xs:\n    go()"],
    "keeps the live branch": [either("0", "go()", "stop()"), "stop()"],
    "drops a branch that never runs": ["if False:\n    go()\nstop()", "stop()"],
  },
  {
    "a yield that makes a generator": "return\nyield",
    "a yield under a constant test": "go()\nif False:\n    yield",
    "an assignment that makes a name local": "use(n)\nreturn 1\nn = 1",
    "the binding that a nonlocal needs": "if False:\n    n = 0\ndef g():\n    nonlocal n\n    n = 1",
    "a global declaration": "if 0:\n    global n\nn = 1",
    "a string that would become documentation": "if 0:\n    go()\n'text'",
    "commented code": "return 1\n# kept for later\ngo()",
    "an explicit None": "go()\nreturn None",
    "a return that ends a loop": "for x in xs:\n    go()\n    return",
    "an explained else": either("a", "go()", "pass  # nothing to do"),
  },
);

examine(
  removeUnusedLocal,
  {
    "keeps a last call": ["status = go()", "go()"],
    "keeps a call that may raise": ["n = int(a)\ngo()", "int(a)\ngo()"],
  },
  {
    "an object that is kept alive": "held = TemporaryFile()\ngo()",
    "letting go of an object": "held = a()\ngo()\nheld = None\nstop()",
    "a call that would stand there idle": "n = len(a)\ngo()",
    "a probe for a global": "text = unicode\ngo()",
    "a variable that locals() shows": "n = 1\ngo(locals())",
    "a variable that a query names": "n = 1\na.query('x > @n')",
    "a captured variable": "n = 1\nreturn lambda: n",
    "a global": "global n\nn = 1\ngo()",
    "a marker": "__tracebackhide__ = True\ngo()",
  },
);

it("tells apart strings that print their own spelling", () => {
  const ending = (other) => def(either("a", 'go()\nlog(f"{a + 1=}")', `stop()\nlog(${other})`));
  expect(isOffered(hoistCommonCode, ending('f"{a + 1=}"'))).toBe(true);
  expect(isOffered(hoistCommonCode, ending('f"{a+1=}"'))).toBe(false);
});

it.each([
  ["a.lock", true],
  ["open(a) as file", true],
  ["suppress(errors.Deadlock)", false],
  ["a.error_block()", false],
])("knows whether the body of `with %s` is sure to finish", (manager, finishes) => {
  const code = def(`with ${manager}:\n    put = a()`, either("b", "put(1)", "put(2)"));
  expect(isOffered(conditionalExpression, code)).toBe(finishes);
});
