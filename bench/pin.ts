// npm run bench:pin -- [MODULE...] [--runs N]
import { randomInt } from "node:crypto";
import { copyFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { inTemporaryFolder, outputOf, prepare, printTable, python, run, standardLibrary, xiyou } from "./tools.ts";

type Totals = Record<"covered_branches" | "num_branches" | "covered_lines" | "num_statements", number>;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { runs: { type: "string", default: "20" } },
});
const modules: string[] = positionals.length > 0 ? positionals : ["textwrap", "getopt", "shlex"];
const pytest: string[] = ["-m", "pytest", "-q", "-p", "no:cacheprovider", "-p", "no:hypothesispytest", "out/tests"];

prepare();
const library: string = standardLibrary(python);
printTable(
  ["Module", "Branches", "Lines", "Tests", "Time", "Runs that pass"],
  modules.map((name) => inTemporaryFolder((folder) => measure(name, folder))),
);

function measure(name: string, folder: string): string[] {
  // Under its own name the copy would also be imported by pytest, whose calls would count as coverage.
  const file = `legacy_${name}.py`;
  copyFileSync(join(library, `${name}.py`), join(folder, file));
  const { status, stdout, stderr, seconds } = xiyou(["pin", file, "--work-dir", "out"], folder);
  if (status !== "passed") throw new Error(`xiyou pin ${file} ended ${status}:\n${stderr}`);
  const { tests } = JSON.parse(stdout) as { tests: { generated: number } };

  run([python, "-m", "coverage", "run", "--branch", `--include=${file}`, ...pytest], folder);
  outputOf([python, "-m", "coverage", "json"], folder);
  const { totals } = JSON.parse(readFileSync(join(folder, "coverage.json"), "utf8")) as { totals: Totals };
  const runs = Array.from({ length: Number(values.runs) }, () =>
    run([python, ...pytest], folder, { PYTHONHASHSEED: String(randomInt(1, 2 ** 32)) }),
  );
  return [
    name,
    share(totals.covered_branches, totals.num_branches),
    share(totals.covered_lines, totals.num_statements),
    String(tests.generated),
    `${seconds.toFixed(1)} s`,
    `${runs.filter(({ code }) => code === 0).length} of ${runs.length}`,
  ];
}

function share(part: number, whole: number): string {
  return `${Math.floor((100 * part) / whole)}% (${part} of ${whole})`;
}
