import type { RunRecord } from "../../src/run/record.ts";

const path = "src/orders.py";

const original = `def shipping_cost(order, rates):
    if order is not None:
        if order.items:
            total = 0
            for item in order.items:
                total += rates[item.zone] * item.weight
            return total
        else:
            return 0
    else:
        raise ValueError("no order")


def 是否有货(items):
    for item in items:
        if item.stock > 0:
            return True
    return False
`;

const result = `def shipping_cost(order, rates):
    if order is None:
        raise ValueError("no order")
    if not order.items:
        return 0
    total = 0
    for item in order.items:
        total += rates[item.zone] * item.weight
    return total


def 是否有货(items):
    return any(item.stock > 0 for item in items)
`;

export const sources = { original: { [path]: original }, result: { [path]: result } };

export const counterexample = {
  file: path,
  call: "shipping_cost(Order(items=[]), {})",
  aspect: "the result",
  before: "0",
  after: "0.0",
  test: "test_shipping_cost_empty",
  through: ["shipping_cost"],
};

export function gap(line: number, rest = {}) {
  const reason = "no input made `order` be None";
  return { file: path, version: "original", line, kind: "line", scope: "shipping_cost", reason, ...rest } as const;
}

function coverage(lines: number, allLines: number, branches: number, allBranches: number) {
  return { lines: { reached: lines, total: allLines }, branches: { reached: branches, total: allBranches } };
}

function metrics(lines: number, duplicatedLines: number, complexities: Record<string, number>) {
  const functions = Object.entries(complexities).map(([name, complexity]) => ({ name, complexity, line: 1, lines: 9 }));
  const complexity = functions.reduce((total, one) => total + one.complexity, 0);
  return { lines, complexity, excess: 7, duplicatedLines, functions };
}

export function file(at = path, name = "是否有货") {
  return {
    path: at,
    originalHash: "a",
    resultHash: "b",
    metrics: {
      before: metrics(18, 12, { shipping_cost: 8, [name]: 3, "Invoice.render": 22 }),
      after: metrics(13, 6, { shipping_cost: 3, [name]: 1, "Invoice.render": 22 }),
    },
    coverage: { before: coverage(13, 14, 9, 10), after: coverage(10, 11, 5, 6) },
  };
}

export function step(rest = {}) {
  return {
    id: "1",
    file: path,
    rule: "guard-clause",
    scope: "shipping_cost",
    line: 2,
    why: "Deals with the special case first, so that the main path is not nested.",
    touches: [],
    outcome: "kept",
    reached: true,
    ...rest,
  } as const;
}

/** A delivered refactor that has something in every section. */
export function record(rest: Partial<RunRecord> = {}): RunRecord {
  return {
    formatVersion: 1,
    id: "20270102-081500-k3f9",
    workflow: "refactor",
    status: "delivered",
    summary: "3 steps made src/orders.py simpler, and no test saw a difference.",
    startedAt: "2027-01-02T08:15:00.000Z",
    seconds: 1.43,
    root: "/projects/my shop",
    workDir: "/projects/my shop/.xiyou/runs/20270102-081500-k3f9",
    mind: "embedded",
    rules: ["guard-clause", "loop-to-any"],
    seed: 7,
    sandbox: { backend: "bubblewrap", widening: { env: [], read: [], network: false } },
    toolchains: [{ executable: "/usr/bin/python3", version: "3.12", testFramework: "pytest" }],
    files: [file()],
    steps: [
      step(),
      step({ line: 10, rule: "redundant-else", why: "Drops an `else` that follows a `return`.", reached: false }),
      step({ line: 15, rule: "loop-to-any", scope: "是否有货", why: "Says with `any` what the loop searched for." }),
      step({ line: 5, rule: "loop-to-sum", outcome: "dropped", droppedBecause: "it changed the result's type" }),
    ],
    leftovers: [{ file: path, scope: "Invoice.render", line: 40, complexity: 22, reason: "its branches share state" }],
    attempts: [
      {
        number: 1,
        outcome: "rejected",
        summary: "`shipping_cost` returns another value.",
        counterexamples: [counterexample],
        failures: [{ id: "tests/test_orders.py::test_empty", origin: "project", message: "assert '0.0' == '0'" }],
        folder: "attempts/1",
      },
      { number: 2, outcome: "kept", summary: "No difference was found.", counterexamples: [], failures: [] },
    ],
    counterexamples: [],
    changed: coverage(20, 22, 14, 16),
    gaps: [gap(11), gap(3, { version: "candidate" })],
    inputsTried: 1840,
    tests: {
      generated: 12,
      project: 5,
      setAside: [{ id: "test_rates.py::test_live", reason: "fails on the original" }],
    },
    guardrails: [
      { name: "originals-unchanged", violations: [] },
      { name: "comments", violations: [] },
    ],
    notes: ["The result of `invoice_id` varies between runs, so it was not compared."],
    recheck: [{ purpose: "Compare both versions again", command: ["xiyou", "verify", path, "out dir/code/orders.py"] }],
    ...rest,
  };
}
