// npm run bench:scale -- [LINES...] [--budget TIME] [--keep FOLDER]
import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { asset } from "../src/run/assets.ts";
import { sha256 } from "../src/run/files.ts";
import type { RunRecord } from "../src/run/record.ts";
import { number, someOf } from "../src/run/words.ts";
import { inTemporaryFolder, outputOf, printTable, run, standardLibrary } from "./tools.ts";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { budget: { type: "string", default: "300ms" }, keep: { type: "string" } },
});
const sizes: number[] = positionals.length > 0 ? positionals.map(Number) : [2000, 20_000, 200_000];
if (!sizes.every((size) => size > 0)) throw new Error("Give each size as a number of lines, such as 2000.");

/** Tests, generated tables, and what opens a window or a browser. */
const LEFT_OUT =
  /(^|\/)(tests?|site-packages|encodings|pydoc_data|idlelib|tkinter|turtledemo|config-[^/]*)\/|(^|\/)(antigravity|this|turtle|webbrowser|__main__|_sysconfigdata.*)\.py$/;
/** Runs in xiyou's process, and reports that process's own peak, in kB. */
const REPORT_PEAK = 'process.on("exit", () => console.error("peak", process.resourceUsage().maxRSS))';

const library: string = standardLibrary("python3");
console.log(`Node ${process.version}, ${outputOf(["python3", "--version"]).trim()}, --budget ${values.budget}`);
printTable(
  ["Lines", "Modules", "Changed", "Steps kept", "Status", "Time", "Per 1,000 lines", "Peak memory"],
  sizes.map((size) => inTemporaryFolder((folder) => measure(size, folder))),
);

function measure(size: number, folder: string): string[] {
  const lines = copyModules(size, folder);
  const xiyou = [process.execPath, "--import", `data:text/javascript,${REPORT_PEAK}`, asset("dist/cli.js")];
  const args = ["refactor", "legacy", "--budget", values.budget, "--work-dir", "out", "--json"];
  const { stdout, stderr, seconds } = run([...xiyou, ...args], folder, {}, 3600);
  if (values.keep) cpSync(folder, resolve(values.keep, String(size)), { recursive: true });
  const { status, files, steps } = JSON.parse(stdout || "{}") as Partial<RunRecord>;
  if (!status || !files || !steps) throw new Error(`xiyou failed on ${size} lines:\n${stderr.slice(-2000)}`);
  const dropped = steps.filter(({ outcome }) => outcome === "dropped").map(({ file }) => file);
  if (dropped.length > 0) console.log(`${number(size)} lines: steps dropped in ${someOf([...new Set(dropped)], 8)}`);
  return [
    number(lines),
    String(files.length),
    String(files.filter((file) => file.resultHash !== file.originalHash).length),
    number(steps.length - dropped.length),
    status,
    `${seconds.toFixed(1)} s`,
    `${((1000 * seconds) / lines).toFixed(2)} s`,
    `${Math.round(Number(/^peak (\d+)$/m.exec(stderr)?.[1]) / 1024)} MB`,
  ];
}

/** Copies modules of the standard library into one package, up to `size` lines, and returns how many lines it took. */
function copyModules(size: number, folder: string): number {
  mkdirSync(join(folder, "legacy"));
  for (const marker of ["pyproject.toml", "legacy/__init__.py"]) writeFileSync(join(folder, marker), "");
  const paths = readdirSync(library, { recursive: true, encoding: "utf8" })
    .filter((path) => path.endsWith(".py") && !LEFT_OUT.test(path))
    // A fixed shuffle, which mixes the packages at every size.
    .sort((a, b) => sha256(a).localeCompare(sha256(b)));
  let total = 0;
  for (const path of paths) {
    const text = withAbsoluteImports(readFileSync(join(library, path), "utf8"), path);
    const lines = text.split("\n").length - 1;
    if (total + lines > size || lines < 30) continue;
    writeFileSync(join(folder, "legacy", `old_${path.replaceAll("/", "_")}`), text);
    total += lines;
  }
  return total;
}

/** A module that was taken out of its package goes on importing the rest of it from the library. */
function withAbsoluteImports(text: string, path: string): string {
  return text.replace(/^([ \t]*from )(\.+)([\w.]*)(?= import)/gm, (_, from: string, dots: string, name: string) => {
    return from + [...path.split("/").slice(0, -dots.length), name].filter(Boolean).join(".");
  });
}
