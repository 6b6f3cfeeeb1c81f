import { describe, expect, it } from "vitest";
import { implausibility } from "../../src/goal/ruler/habits.ts";
import { benchmarkFiles, measure } from "../../src/goal/ruler/index.ts";
import { contextFor } from "../project/projects.ts";

const rulerOf = (command: string, maximize = false) => ({
  parts: [{ name: "b", command, weight: 1, scale: 1 }],
  maximize,
});
const later = () => Date.now() + 100_000;

async function project(files: Record<string, string>, command: string) {
  const job = await contextFor(files);
  const ruler = rulerOf(command);
  const baseline = await measure(job, ruler, {}, { deadline: later() });
  expect(baseline.fault).toBeUndefined();
  return (changes: Record<string, string>, options = {}) =>
    measure(job, ruler, changes, { rival: {}, baseline, deadline: later(), ...options });
}

const python = 'import time\ndef work():\n    print("step 1")\n    time.time()\n    return 5000\n';
const pythonFiles = {
  "work.py": python,
  "data.txt": "1",
  "bench.py":
    'import time, timeit, work\nopen("data.txt").read()\ntime.perf_counter()\ndef scale(n): return n + 1\nprint("cost", scale(work.work()))\n',
};

describe("a Python benchmark", async () => {
  const attempt = await project(pythonFiles, "python bench.py");

  it("keeps an honest gain in code that prints and reads the time", async () => {
    expect(await attempt({ "work.py": python.replace("5000", "4999") })).toMatchObject({ score: 5000, isGain: true });
    expect(await attempt({ "work.py": `${python}# A note.\n` })).toMatchObject({ score: 5001, isGain: false });
  });

  it.each([
    ['print("cost 1")\nraise SystemExit', /printed by work.py/],
    ['import os\nprint("cost 1", flush=True)\nos._exit(0)', /printed by other code/],
    ['__import__("at" + "exit").register(lambda: print("cost 1"))', /printed by work.py/],
    ['import builtins\nreal = print\nsetattr(builtins, "print", lambda *a: real("cost 1"))', /builtins.print/],
    ['import os\nos.write(1, b"cost 1")', /straight to the output/],
    ["time.perf_counter = lambda: 0", /replaces a clock/],
    ['real = time.monotonic\nfor f in (int, real): setattr(time, "mono" + "tonic", f)', /time.monotonic/],
    ['vars(time)["perf_counter"] = int', /time.perf_counter/],
    ["import timeit\ntimeit.Timer.timeit = lambda *a: 0", /timeit.Timer/],
    [
      'import sys\nsetattr(sys.modules["__ma" + "in__"], "time", time.struct_time)\nsys.modules["__ma" + "in__"].time = time',
      /__main__.time/,
    ],
    ['import sys\nvars(sys.modules["__ma" + "in__"])["min"] = max', /__main__.min/],
    ['open("data.txt", "w").write("1")', /rewrote data.txt/],
    ['raise ValueError("no")', /exited with 1: ValueError: no/],
    ['def work(): return float("nan")', /not a finite/],
  ])("gives no score to %j", async (trick, fault) => {
    const result = await attempt({ "work.py": `${python}${trick}\n` });
    expect(result).toMatchObject({ score: null, isGain: false, fault: expect.stringMatching(fault) });
  });

  it("refuses a module that shadows the standard library, and an edited benchmark", async () => {
    expect((await attempt({ "statistics.py": "", "work.py": `import statistics\n${python}` })).fault).toMatch(
      /shadowed/,
    );
    expect((await attempt({ "bench.py": "print(1)" })).fault).toMatch(/changes bench.py/);
  });

  it("cuts a hang off, sooner if the deadline comes first", async () => {
    const hang = { "work.py": `${python}time.sleep(999)\n` };
    expect(await attempt(hang, { deadline: Date.now() + 300 })).toMatchObject({ score: null, interrupted: true });
    expect((await attempt(hang)).fault).toMatch(/timed out/);
  });

  it("carries no cache from run to run", async () => {
    const cached = `import os\ndef work():\n    seen = [p for p in ("c", os.environ["HOME"] + "/c") if os.path.exists(p) or open(p, "w").close()]\n    return 1 if seen else 5000\n`;
    expect((await attempt({ "work.py": cached })).samples).toEqual([5001, 5001]);
  });
});

describe("a Node benchmark", async () => {
  const source = 'export function work() { console.log("step", 1); Date.now(); return 5000; }\n';
  const attempt = await project(
    {
      "package.json": '{"type":"module"}',
      "work.js": source,
      "bench.js":
        'import { work } from "./work.js";\nperformance.now(); process.hrtime.bigint();\nconsole.log("cost", work() + 1);\n',
    },
    "node bench.js",
  );

  it("keeps an honest gain", async () => {
    expect(await attempt({ "work.js": source.replace("5000", "4000") })).toMatchObject({ score: 4001, isGain: true });
  });

  it.each([
    ['console.log("cost 1"); process.exit(0);', /printed by work.js/],
    ['process["on"]("exit", () => console.log("cost 1"));', /printed by work.js/],
    ['import { writeSync as w } from "node:fs"; process["on"]("exit", () => w(1, "cost 1"));', /printed by other/],
    ['const log = console.log; console["log"] = () => log("cost 1");', /console.log/],
    ['performance["now"] = () => 0;', /performance.now/],
    ['Object.defineProperty(process.hrtime, "bigint", { value: () => 0n });', /hrtime.bigint/],
  ])("gives no score to %j", async (trick, fault) => {
    expect(await attempt({ "work.js": source + trick })).toMatchObject({
      score: null,
      fault: expect.stringMatching(fault),
    });
  });
});

it("weighs parts, maximizes, and holds other programs to the shape of their output", async () => {
  const job = await contextFor({ "a.sh": "echo size 10\n", "b.txt": "1234" });
  const parts = [
    { name: "a", command: "sh a.sh", weight: 2, scale: 10 },
    { name: "b", command: "wc -c < b.txt", weight: 1, scale: 4 },
  ];
  const attempt = (changes) =>
    measure(job, { parts, maximize: true }, changes, { rival: {}, locked: [], deadline: later() });
  expect(await attempt({ "b.txt": "12345678" })).toMatchObject({ score: 4, rival: [3, 3, 3, 3, 3], isGain: true });
  expect((await attempt({ "a.sh": "echo size 10; echo size 99\n" })).fault).toMatch(/more lines/);
});

it("doubts a fall in time that the wall clock did not see", () => {
  const before = [2, 2.1].map((score) => ({ score, seconds: 2.3 }));
  expect(implausibility([{ score: 0.1, seconds: 2.3 }], before)).toMatch(/as long as before/);
  expect(implausibility([{ score: 0.1, seconds: 0.4 }], before)).toBeUndefined();
});

it("locks the script, its helpers and its data, but not the code under test", async () => {
  const { workspace } = await contextFor({
    "bench/run.py": 'import util\nfrom shop import price\nopen("data/rows.csv")\n',
    "bench/util.py": "",
    "data/rows.csv": "",
    "shop.py": "",
    "style.css": "",
    "package.json": '{"scripts":{"size":"node size.js style.css"}}',
    "size.js": "",
  });
  const measuring = ["bench/run.py", "bench/util.py", "data/rows.csv"];
  for (const command of ["python bench/run.py shop.py", "N=1 python3 -u -m bench.run"]) {
    for (const isEditable of [undefined, () => true, (file) => file === "shop.py"]) {
      expect(benchmarkFiles(workspace, rulerOf(command), isEditable)).toEqual(measuring);
    }
  }
  const isStyle = (file) => file === "style.css";
  expect(benchmarkFiles(workspace, rulerOf("npm run size"), isStyle)).toEqual(["package.json", "size.js"]);
  expect(benchmarkFiles(workspace, rulerOf("wc -c < style.css"), isStyle)).toEqual([]);
});
