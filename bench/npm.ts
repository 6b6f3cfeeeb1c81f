// npm run bench:npm -- [PACKAGE...] [--contenders xiyou,eslint,biome] [--keep FOLDER]
import { cpSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { sum } from "../src/run/collections.ts";
import { contenders } from "./npm/contenders.ts";
import { LINTERS } from "./npm/linters.ts";
import { fetchPackage, PACKAGES, type Package } from "./npm/packages.ts";
import { measure, type Size } from "./npm/rulers.ts";
import { inTemporaryFolder, printTable, run } from "./tools.ts";

interface Result extends Size {
  passes: boolean;
  seconds: number;
  status?: string;
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { contenders: { type: "string", default: Object.keys(contenders).join() }, keep: { type: "string" } },
});
const names: string[] = chosen(values.contenders.split(","), Object.keys(contenders));
const known: string[] = PACKAGES.map(({ name }) => name);
const wanted: string[] = positionals.length > 0 ? chosen(positionals, known) : known;
const packages: Package[] = PACKAGES.filter(({ name }) => wanted.includes(name));
const columns: string[] = ["original", ...names];

console.log([`Node ${process.version}`, ...Object.entries(LINTERS).map((each) => each.join(" "))].join(", "));
const results: Result[][] = packages.map((each) => columns.map((name) => tryOn(each, name)));
printTable(
  ["Excess over 15", ...columns],
  packages.map(({ name, version }, row) => [`${name} ${version}`, ...(results[row] ?? []).map(cell)]),
);
printTable(
  ["", "Excess (SonarJS)", "Excess (Biome)", "Complexity", "Lines", "Suites that pass", "Time"],
  columns.map(totals),
);

function tryOn(subject: Package, name: string): Result {
  const { sources, suite } = subject;
  const published = fetchPackage(subject);
  return inTemporaryFolder((folder) => {
    const [shown, tested] = [join(folder, "shown"), join(folder, "tested")];
    const packagesIn = join(published, "node_modules");
    cpSync(published, shown, {
      recursive: true,
      verbatimSymlinks: true,
      filter: (path) => path !== join(published, suite),
    });
    const { seconds, status } = contenders[name]?.(shown, sources) ?? { seconds: 0 };

    cpSync(published, tested, { recursive: true, filter: (path) => path !== packagesIn });
    symlinkSync(packagesIn, join(tested, "node_modules"));
    for (const file of sources) cpSync(join(shown, file), join(tested, file));
    const PATH = [join(packagesIn, ".bin"), process.env.PATH].join(delimiter);
    const { code, stdout, stderr } = run(["sh", "-c", subject.test], tested, { PATH }, 120);
    if (name === "original" && code !== 0) throw new Error(`${subject.name} fails its own suite:\n${stdout}${stderr}`);
    if (values.keep) {
      const kept = resolve(values.keep, subject.name, name);
      rmSync(kept, { recursive: true, force: true });
      cpSync(shown, kept, { recursive: true, verbatimSymlinks: true });
      writeFileSync(join(kept, "suite.log"), stdout + stderr);
    }
    // What does not parse has gained nothing.
    if (sources.some((file) => run([process.execPath, "--check", file], tested).code !== 0)) {
      for (const file of sources) cpSync(join(published, file), join(tested, file));
    }
    const result = { ...measure(tested, sources), passes: code === 0, seconds, status };
    console.error(`${subject.name}, ${name}: ${cell(result)}`);
    return result;
  });
}

function cell({ excess, passes, status = "delivered" }: Result): string {
  return `${excess}${passes ? "" : ", suite broken"}${status === "delivered" ? "" : `, ${status}`}`;
}

function totals(name: string, column: number): string[] {
  const of = (index: number): Result[] => results.flatMap((row) => row[index] ?? []);
  const change = (key: keyof Size): string => {
    const [before = 0, after = 0] = [0, column].map((index) => sum(of(index), (result) => result[key]));
    const percent = (100 * (after - before)) / before;
    return column === 0 ? String(after) : `${after} (${percent > 0 ? "+" : ""}${percent.toFixed(1)}%)`;
  };
  return [
    name,
    ...(["excess", "excessByBiome", "complexity", "lines"] as const).map(change),
    `${of(column).filter(({ passes }) => passes).length} of ${packages.length}`,
    column === 0 ? "" : `${sum(of(column), ({ seconds }) => seconds).toFixed(1)} s`,
  ];
}

function chosen(asked: string[], among: string[]): string[] {
  const unknown = asked.find((name) => !among.includes(name));
  if (unknown !== undefined)
    throw new Error(`"${unknown}" is not in this benchmark. Choose from: ${among.join(", ")}.`);
  return asked;
}
