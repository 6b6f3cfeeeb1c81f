import { describe, expect, it } from "vitest";
import { approvalReasons } from "../../src/plan/approval.ts";
import { planTask } from "../../src/plan/index.ts";
import { project } from "../e2e/cli.ts";
import { sentences } from "./sentences.ts";

const many = (amount: number, make: (index: number) => [string, string]) =>
  Object.fromEntries(Array.from({ length: amount }, (_, index) => make(index)));

const { root } = project({
  "README.md": "# Shop\n",
  "docs/auth.md": "# Signing in\n",
  "src/auth.py": "def login(user):\n    return user.active\n",
  "src/utils.py": "def paginate(rows):\n    return rows[:10]\n\n\ndef fmt_date(day):\n    return str(day)\n",
  "src/tokenizer.py": "def split(text):\n    # no jwt here\n    return text.split()\n",
  "src/report.py": `from src.utils import paginate\n${"x = 1\n".repeat(200)}`,
  "src/keeper.py":
    "import hmac\n\ndef check_caller(a, b):\n    return hmac.compare_digest(a, b)\n\ndef pad_left(text):\n    return text\n",
  "src/shell_completion.py": "x = 1\n",
  "examples/completion.py": "x = 1\n",
  "src/订单.py": "total = 0\n",
  "web/cart.ts": "export function addItem(a: number) {\n  return a;\n}\n\nexport const other = 1;\n",
  ...many(40, (index) => [`pages/p${index}.py`, "print(fmt_date(1))\n"]),
});

describe("the recommended flow", () => {
  it.for(sentences)("is $flow for: $text", ({ text, flow }) => {
    expect(planTask(text, root).flow).toBe(flow);
  });

  it("guesses the module that two words name together", () => {
    expect(JSON.stringify(planTask("Simplify the shell completion code", root))).toContain("src/shell_completion.py");
  });

  it("follows the named function's code, not the rest of its file", () => {
    expect(planTask("Fix check_caller", root).reasons).toEqual([
      "It bears on security: src/keeper.py uses cryptography.",
    ]);
    expect(planTask("Fix pad_left in src/keeper.py", root).flow).toBe("simple");
  });

  it("yields to the user's choice, which is priced", () => {
    const [chosen, usual] = [planTask("Refactor src", root, { flow: "simple" }), planTask("Refactor src", root)];
    expect(chosen).toMatchObject({ flow: "simple", recommended: usual.flow });
    expect(chosen.estimate.dollars).toBeLessThan(usual.estimate.dollars);
  });
});

describe("the code that a task touches", () => {
  it.for<[string, string[]]>([
    ["Refactor ./src/utils.py.", ["src/utils.py"]],
    ["重构utils.py和report.py", ["src/report.py", "src/utils.py"]],
    ["Refactor src.utils", ["src/utils.py"]],
    ["Refactor src\\utils.py", ["src/utils.py"]],
    ["Refactor web/", ["web/cart.ts"]],
    ["Refactor web/*.ts", ["web/cart.ts"]],
    ["修复addItem的报错", ["web/cart.ts"]],
    ["重构订单.py", ["src/订单.py"]],
    ["重构报表模块", ["src/report.py"]],
    ["Fix a typo in the auth docs", ["docs/auth.md"]],
    ["Refactor src/utils.py without touching src/auth.py", ["src/utils.py"]],
    ["Make it nicer", []],
  ])("%s", ([text, files]) => {
    expect(planTask(text, root).files).toEqual(files);
  });

  it("is sized by lines, files and importers", () => {
    const size = (text: string) => planTask(text, root).size;
    expect(size("Fix paginate")).toMatchObject({ level: "small", lines: 2, dependencies: 1, risk: "low" });
    expect(size("Refactor src/report.py")).toMatchObject({ level: "medium", lines: 201, linesBand: "100-500" });
    expect(size("Rename fmt_date")).toMatchObject({ level: "large", files: 41, filesBand: "over 5", risk: "low" });
    expect(size("Drop the orders table")).toMatchObject({ risk: "high", canRollBack: false });
  });

  it("is said to be unknown in an empty project", () => {
    const plan = planTask("Refactor gone.py", project({}).root);
    expect(plan).toMatchObject({ flow: "full", files: [], size: { linesBand: "unknown" } });
    expect(plan.reasons.join(" ")).toMatch(/has no gone\.py.*No code was found/);
  });

  it("splits into runs by file and by demand", () => {
    const jobs = (text: string) => planTask(text, root).subtasks.map(({ job, files }) => [job?.workflow, ...files]);
    expect(jobs("Refactor utils.py and report.py")).toEqual([
      ["refactor", "src/report.py"],
      ["refactor", "src/utils.py"],
    ]);
    expect(jobs("重构utils.py，然后更新README")).toEqual([
      ["refactor", "src/utils.py"],
      ["develop", "README.md"],
    ]);
  });
});

it("refuses an empty or a huge task", () => {
  expect(() => planTask(" ", root)).toThrow(/Say what the task is/);
  expect(() => planTask("a".repeat(20_001), root)).toThrow(/over 20,000 characters/);
});

it("asks for approval of high-risk work, outside calls and large costs only", () => {
  expect(approvalReasons({ text: "Fix the XSS" })).toEqual(['High-risk work (security): the task says "XSS".']);
  expect(approvalReasons({ text: "调用第三方接口获取汇率" })).toEqual([expect.stringMatching(/^Outside calls/)]);
  expect(approvalReasons({ text: "Refactor it", cost: 11 })).toEqual([expect.stringMatching(/^Large cost/)]);
  expect(approvalReasons({ text: "Document the external API and the login flow", cost: 10 })).toEqual([]);
});
