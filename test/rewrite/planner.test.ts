import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { expect, it } from "vitest";
import { python as language } from "../../src/languages/python/syntax/language.ts";
import { applyEdits, rewrite, selectRules } from "../../src/rewrite/index.ts";
import { plan } from "../../src/rewrite/planner.ts";
import { def, python, rewritten } from "./expectations.ts";

const BEFORE = python`
  class 仓库:
      def 名单(self, 用户们):
          """😀"""
          if 用户们 is not None:
              结果 = []
              for 用户 in 用户们:
                  if 用户.is_active_and_in_good_standing:
                      结果.append(用户.names['full']+用户.names['suffix'])
              for 行 in 结果:
                  if 行:
                      print( 'moved',行 )

      def check(self, a, b):
          if a:
              if b:
                  return 'both'
`;
const AFTER = python`
  class 仓库:
      def 名单(self, 用户们):
          """😀"""
          if 用户们 is None:
              return
          结果 = [
              用户.names['full'] + 用户.names['suffix']
              for 用户 in 用户们
              if 用户.is_active_and_in_good_standing
          ]
          for 行 in 结果:
              if 行:
                  print( 'moved',行 )

      def check(self, a, b):
          if a and b:
              return 'both'
`;

it.each([
  ["spaces", (text) => text],
  ["tabs", (text) => text.replaceAll("    ", "\t")],
  ["two spaces", (text) => text.replaceAll("    ", "  ")],
  ["CRLF", (text) => text.replaceAll("\n", "\r\n")],
  ["no final line break", (text) => text.trimEnd()],
])("formats only what it wrote, in a file with %s", async (_, save) => {
  expect((await rewritten(save(BEFORE))).text).toBe(save(AFTER));
});

it("names each step's function and its line in the original", async () => {
  const { steps } = await rewritten(BEFORE);
  expect(steps.map(({ rule, scope, line, touches }) => [rule, scope, line, touches])).toEqual([
    ["loop-to-comprehension", "仓库.名单", 5, ["仓库.名单"]],
    ["guard-clause", "仓库.名单", 4, ["仓库.名单"]],
    ["merge-nested-ifs", "仓库.check", 14, ["仓库.check"]],
  ]);
});

it("drops any one step, and the others keep their ids", async () => {
  const ids = (await rewritten(BEFORE)).steps.map(({ id }) => id);
  for (const dropped of ids) {
    const { steps } = await rewritten(BEFORE, { excluded: [dropped] });
    expect(steps.map(({ id }) => id)).toEqual(expect.arrayContaining(ids.filter((id) => id !== dropped)));
    expect(steps.map(({ id }) => id)).not.toContain(dropped);
  }
});

it("leaves a simple function, and does not start the formatter", async () => {
  const text = def("if a:\n    return 1\nelse:\n    return 2");
  const style = { quote: '"', format: () => expect.unreachable() };
  expect((await rewritten(text, { style })).text).toBe(text);
});

it("lists what is still too complex", async () => {
  const { leftovers } = await rewritten(def(...Array(16).fill("if a:\n    b()")));
  expect(leftovers).toMatchObject([{ scope: "f", line: 1, complexity: 16 }]);
});

it("leaves a file that it cannot parse, and says where", async () => {
  const text = `${def("if a:\n    if b:\n        go()", "stop()")}def broken(:\n    x = = 1\n`;
  const result = await rewrite({ file: "a.py", text, rules: selectRules(undefined), excluded: [] });
  expect(result).toMatchObject({ text, steps: [], leftovers: [{ line: 6 }] });
});

it.each([
  ["keeps", "pass  # why", 1],
  ["refuses, for a lost comment,", "pass", 0],
  ["refuses, for broken syntax,", "x = = 1  # why", 0],
])("%s a whole-file rule's candidate", (_, text, count) => {
  const source = language.parse("if a:\n    b()\n    c()  # why\n");
  const edits = [{ start: 0, end: source.text.length - 1, text }];
  const rule = { name: "r", reach: "file", propose: (node) => (node.kind === "if" ? { why: "", edits } : undefined) };
  const job = { request: { file: "a.py", excluded: [] }, language, rules: [rule], style: { lineLength: 88 } };
  expect(plan(source, job).steps).toHaveLength(count);
});

it("refuses overlapping edits", () => {
  expect(() =>
    applyEdits("abc", [
      { start: 0, end: 2, text: "" },
      { start: 1, end: 3, text: "" },
    ]),
  ).toThrow(/overlaps/);
});

const HARNESS = python`
  import contextlib, random, sys
  def t(label):
      log.append(label)
      if dice.random() < 0.03:
          raise KeyError(label)
      return dice.choice([0, 1, 2, float("nan")])
  def items():
      return [t("item") for _ in range(dice.randrange(4))]
  exec(sys.stdin.read())
  for name, function in [each for each in globals().items() if each[0][0] == "f"]:
      for seed in range(20):
          dice, log = random.Random(seed), []
          try:
              log.append(function(0, 0))
          except KeyError as error:
              log.append(error)
          print(name, log)
`;

function randomBodies(count) {
  const under = (header, body) => `${header}:\n${body.replace(/^/gm, "    ")}`;
  const either = (c, a, b) => `${under(`if ${c}`, a)}\n${under("else", b)}`;
  const plain = ["@", "not @", "@ < 1", "@ and t(x)", "@ or not t(x)", "(y := @)", "@ in (0, 1)"];
  const wordy = ["not not @", "not @ in (0, 1)", "not (not @ or not x)", "x == 1 or x == 2 or @", "0 < x and x < @"];
  const test = fc
    .tuple(fc.nat(99), fc.constantFrom(...plain, ...wordy))
    .map(([label, shape]) => shape.replace("@", `t(${label})`));
  const block = (depth, inLoop) => {
    const simple = fc.constantFrom(
      "t(x)",
      "t(y)  # note",
      "x = t(5)",
      "t(6)",
      "return t(7)",
      "raise KeyError(8)",
      inLoop ? "continue" : "pass",
      inLoop ? "break" : "return",
    );
    if (depth === 0) return fc.array(simple, { minLength: 1, maxLength: 2 }).map((lines) => lines.join("\n"));
    const [inner, looped] = [block(depth - 1, inLoop), block(depth - 1, true)];
    const shapes = [
      (c, a) => under(`if ${c}`, a),
      (c, a, b) => `${under(`if ${c}`, a)}\n${under("else", b)}`,
      (c, a, b) => `${under(`if ${c}`, a)}\n${under("elif t(9)", "return")}\n${under("else", b)}`,
      (_c, _a, _b, l) => under("for x in items()", l),
      (_c, a, _b, l) => `${under("for y in items()", l)}\n${under("else", a)}`,
      (_c, a, b) => `${under("try", a)}\n${under("except KeyError", b)}\n${under("else", "t(10)")}`,
      (_c, a, b) => `${under("try", a)}\n${under("finally", b)}`,
      (_c, a) => under("with contextlib.suppress(KeyError)", a),
      (c) => `out = []\n${under("for x in items()", under(`if ${c}`, "out.append(t(x))"))}\nt(out)`,
      (c) => `${under("for x in items()", under(`if ${c}`, "return False"))}\nreturn True`,
      (c, a) => `${under(`if ${c}`, a)}\n${under("elif t(11)", a)}`,
      (c, a, b) => either(c, either("t(12)", a, b), b),
      (c, a, b) => either(c, `${a}\nt(13)`, `${b}\nt(13)`),
      (c, a, b) => either(c, `x = 1\n${a}`, `x = 1\n${b}`),
      (c) => either(c, "return False", "return True"),
      (c) => `y = False\n${under(`if ${c}`, "y = True")}\nt(y)`,
      (c) => either(c, "x = t(14)", "x = y"),
      (c, a) => either(c, "pass", a),
      (_c, _a, _b, l) => under("while True", `x = t(18)\n${under("if not x", "break")}\n${l}`),
      (c, a) => `${either(c, `${a}\nresult = t(15)`, "result = x")}\nreturn result`,
      (c, a, _b, l) =>
        `hit = False\n${under("for x in items()", `${l}\n${under(`if ${c}`, "hit = True\nbreak")}`)}\n${under("if not hit", a)}`,
      (_c, _a, _b, l) => `done = False\n${under("while not done", `t(16)\n${either("t(17)", "done = True", l)}`)}`,
    ];
    const compound = fc
      .tuple(fc.constantFrom(...shapes, shapes[0], shapes[1]), test, inner, inner, looped)
      .map(([shape, ...parts]) => shape(...parts));
    return fc
      .array(fc.oneof(simple, compound, compound), { minLength: 1, maxLength: 2 })
      .map((lines) => lines.join("\n"));
  };
  return fc
    .sample(block(3, false), { seed: 7, numRuns: count })
    .map((body, index) => under(`def f${index}(x, y)`, body));
}

it("keeps what random functions do, under every rule", async () => {
  const before = `${randomBodies(250).join("\n\n")}\n`;
  const { text, steps } = await rewritten(before);
  const run = (input) =>
    execFileSync("python3", ["-W", "ignore", "-c", HARNESS], { input, encoding: "utf8" }).split("\n");
  expect(steps.length).toBeGreaterThan(100);
  expect(run(text)).toEqual(run(before));
});
