const common = (goal, terms) => ({
  formatVersion: 1,
  id: "20270101-000000-abcdef",
  summary: "A summary.",
  startedAt: "2027-01-01T00:00:00.000Z",
  seconds: 12,
  root: "/project",
  workDir: "/project/out",
  mind: "agent",
  sandbox: { backend: "landlock", widening: { env: [], read: [], network: false } },
  toolchains: [],
  guardrails: [],
  notes: [],
  recheck: [],
  files: [{ path: "m.py", originalHash: "a", resultHash: "b" }],
  versions: { baseline: "aaaa", delivered: "bbbb" },
  stoppedBecause: "The budget was spent.",
  agreement: {
    formatVersion: 1,
    id: "cccc",
    goal,
    bounds: { editable: ["m.py"], locked: [], mayAdd: false, mayRemove: false },
    terms,
    hashes: { "bench.py": "d".repeat(64) },
  },
});

export function developed(goal = "Add slugs") {
  const run = (name, tests) => ({ status: "red", summary: "", seconds: 1, log: `attempts/${name}/tests.log`, tests });
  return {
    ...common(goal, { testFiles: [], testChanges: [], keep: [] }),
    workflow: "develop",
    status: "needs-human",
    attempts: [],
    baseline: run("baseline", [
      { id: "t/new.py", outcome: "failed" },
      { id: "t/old.py::c", outcome: "passed" },
      { id: "t/old.py::gone", outcome: "passed" },
    ]),
    final: run("final", [
      { id: "t/old.py::c", outcome: "passed" },
      { id: "t/new.py::a", outcome: "passed" },
      { id: "t/new.py::b", outcome: "failed", message: "Traceback:\nAssertionError: 1 != 2\nmore" },
    ]),
  };
}

export function optimized(length) {
  const measured = (score) => ({ score, samples: score === null ? [] : [0.96, 1, 1.05].map((by) => by * score) });
  const outcomes = ["rejected", "kept", "invalid", "rejected", "kept", "rejected"];
  const scores = [2.1, 1.4, null, null, 0.9, 1.1];
  const attempts = Array.from({ length }, (_, index) => ({
    ...measured(index < 6 ? scores[index] : index % 9 === 0 ? null : 1 + ((index * 7) % 10) / 20),
    number: index + 1,
    outcome: outcomes[index] ?? (index % 9 === 0 ? "invalid" : "rejected"),
    summary: "Why.",
    atSeconds: index,
    seconds: 1,
    version: "eeee",
    counterexamples: [],
    folder: `attempts/${index + 1}`,
  }));
  const ruler = { parts: [{ name: "time", command: "python bench.py", weight: 1, scale: 1 }], maximize: false };
  return {
    ...common("让搜索更快 make search faster", { ruler, target: 0.5, budget: 60_000, sameBehaviour: true }),
    workflow: "optimize",
    status: length > 0 ? "failed" : "unchanged",
    attempts,
    baseline: { ...measured(2), log: "" },
    ...(length > 0 && { final: { ...measured(0.92), log: "" }, delivered: 5 }),
  };
}
