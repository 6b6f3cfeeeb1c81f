import { expect, it } from "vitest";
import { applyEdits, confinedTo, stepsFromChange, withoutSteps } from "../../src/rewrite/index.ts";

const BEFORE = `(function (root) {
  var path = require("path");

  function a(x) {
    return path.sep + x;
  }

  Queue.prototype.push = function (x) {
    return x * 3;
  };

  class C {
    m() {
      return 1;
    }
  }

  root.api = {
    size: 1,
    get: function () {
      function inner() {
        return 4;
      }
      return inner() + 1;
    },
  };
})(this);
`;
const AFTER = BEFORE.replace("  function a(", "  const TIMES = 3;\n\n  function a(")
  .replace("path.sep + x", '"/" + x')
  .replace('  var path = require("path");\n', "")
  .replace("x * 3", "x * TIMES")
  .replace("return 1;\n    }", "return this.one();\n    }\n    one() {\n      return 1;\n    }")
  .replace("return 4", "return 2 * 2")
  .replace("inner() + 1", "1 + inner()");

const steps = stepsFromChange("m.js", BEFORE, AFTER);
const without = (...scopes) =>
  withoutSteps(
    "m.js",
    BEFORE,
    AFTER,
    steps.filter(({ scope }) => scopes.includes(scope)).map(({ id }) => id),
  );

it("makes a step of each changed function inside a wrapper, a class or an object", () => {
  expect(steps.map(({ scope, line }) => [scope, line])).toEqual([
    ["a", 4],
    ["Queue.push", 8],
    ["C.m", 13],
    ["get", 20],
  ]);
  expect(steps.reduce((text, step) => applyEdits(text, step.edits), BEFORE)).toBe(AFTER);
});

it("drops a step with what only it needs, and brings back what it removed", () => {
  expect(without("Queue.push")).not.toContain("TIMES");
  expect(without("a")).toContain('require("path")');
  expect(without("C.m")).not.toContain("one()");
  expect(without("a", "Queue.push", "C.m", "get")).toBe(BEFORE);
});

it("holds an agent to a nested function", () => {
  expect(confinedTo("m.js", BEFORE, AFTER, ["inner"])).toBe(BEFORE.replace("return 4", "return 2 * 2"));
});

it("brings a new type with the function that names it", () => {
  const before = "export function f(x: number) {\n  return x;\n}\nexport const g = () => {\n  return 1;\n};\n";
  const wanted = `type Cents = number;\n${before.replace("x: number", "x: Cents")}`;
  expect(confinedTo("m.ts", before, wanted.replace("return 1", "return 2"), ["f"])).toBe(wanted);
});

it("takes a file in another language as one step", () => {
  const [step, ...others] = stepsFromChange("m.go", "package a\n", "package b\n");
  expect([applyEdits("package a\n", step.edits), others]).toEqual(["package b\n", []]);
});
