import { expect, it } from "vitest";
import { develop } from "../../src/index.ts";
import { project } from "../e2e/cli.ts";
import { fence, Scripted } from "../models/scripted.ts";

const testOf = (price) => `import unittest
from postage import postage


class PostageTest(unittest.TestCase):
    def test_light(self):
        self.assertEqual(postage(100), ${price})
`;
const request = { goal: "Charge postage", editable: ["*.py"], workDir: "../out" };
const files = { "cart.py": "def total(prices):\n    return sum(prices)\n" };

it("has Bajie propose tests until the user accepts them, and only then implements", async () => {
  const { root, read } = project(files);
  const model = new Scripted((last) =>
    last.includes("Test framework:")
      ? `test_postage.py\n${fence(testOf(last.includes("It costs 490") ? 490 : 500))}`
      : `postage.py\n${fence("def postage(grams):\n    return 490")}`,
  );
  const asked = [];
  const answer = async ({ id, detail = [] }) => {
    asked.push([id, model.calls.length, detail.join("\n").includes("490")]);
    return id === "tests" ? "It costs 490" : "";
  };
  const record = await develop({ ...request, cwd: root, model, answer });
  expect(record.status).toBe("delivered");
  expect(asked.slice(-2)).toEqual([
    ["tests", 1, false],
    ["tests-2", 2, true],
  ]);
  expect(read("../out/code/test_postage.py")).toBe(testOf(490));
  expect(record.agreement.terms.testChanges).toEqual([{ file: "test_postage.py", change: "added" }]);
});

it("hands over as needs-human at the cap", async () => {
  const { root } = project({ ...files, "test_postage.py": testOf(490) });
  const model = new Scripted(() => "UNCHANGED");
  const options = { ...request, cwd: root, yes: true, testCommand: "python3 -m unittest" };
  const record = await develop({ ...options, model, maxTokens: 300 });
  expect([record.status, record.final.status, model.calls.length]).toEqual(["needs-human", "red", 0]);
  expect(record.stoppedBecause).toContain("--max-tokens 300");
});
