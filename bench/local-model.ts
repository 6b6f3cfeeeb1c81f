// npm run bench:local-model -- URL MODEL [MODULE.FUNCTION...] [--retries N] [--keep FOLDER]
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import type { RunRecord } from "../src/run/record.ts";
import { cli, inTemporaryFolder, printTable, run, standardLibrary } from "./tools.ts";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { retries: { type: "string", default: "1" }, keep: { type: "string" } },
});
const [url, model, ...named] = positionals;
if (!url || !model) throw new Error("Give the server's URL and the model's name: http://127.0.0.1:8080/v1 NAME");
const usual: string[] = ["colorsys._v", "colorsys.rgb_to_yiq", "getopt.short_has_arg", "fnmatch.filter", "shlex.quote"];
/** In free text, so that no rule runs and every change is the model's. */
const request: string = "Rewrite this with clearer local variable names";
const flags: string[] = ["--model", `openai:${model}`, "--base-url", url, "--max-retries", values.retries];
const library: string = standardLibrary("python3");

printTable(
  ["Function", "Answers", "Rejected", "Delivered", "Status", "Own suite", "Time"],
  (named.length > 0 ? named : usual).map((target) => inTemporaryFolder((folder) => measure(target, folder))),
);

function measure(target: string, folder: string): string[] {
  const [module = "", name = ""] = target.split(".");
  const [file, project] = [`legacy_${module}.py`, join(folder, "project")];
  const original = readFileSync(join(library, `${module}.py`), "utf8");
  if (!passes(module, original) || passes(module, `${original}\n${name} = None\n`))
    throw new Error(`The suite of ${module} cannot judge ${name}: it must pass as it is, and fail without it.`);

  mkdirSync(project);
  writeFileSync(join(project, file), original);
  const job = ["refactor", file, "--only", name, "--rules", request, "--work-dir", "out", "--json"];
  const { stdout, stderr, seconds } = run([...cli, ...job, ...flags], project, {}, 1800);
  if (values.keep) cpSync(project, resolve(values.keep, target), { recursive: true });
  const { status, steps, attempts, tokens } = JSON.parse(stdout || "{}") as Partial<RunRecord>;
  if (!status || status === "error" || !steps || !attempts) throw new Error(`xiyou failed on ${target}:\n${stderr}`);

  const rejected = attempts.filter(({ outcome }) => outcome !== "kept");
  for (const { summary } of rejected) console.log(`${target}: ${summary}`);
  const result = status === "delivered" ? readFileSync(join(project, "out/code", file), "utf8") : undefined;
  const isSound = result === undefined || passes(module, result);
  if (!isSound) process.exitCode = 1;
  return [
    target,
    String(tokens?.wukong?.calls ?? 0),
    String(rejected.length),
    String(steps.filter(({ outcome }) => outcome === "kept").length),
    status,
    result === undefined ? "" : isSound ? "passes" : "FAILS",
    `${seconds.toFixed(0)} s`,
  ];
}

/** Runs the module's suite from the standard library, which xiyou never sees, on this text. */
function passes(module: string, text: string): boolean {
  const suite = readFileSync(join(library, "test", `test_${module}.py`), "utf8");
  return inTemporaryFolder((folder) => {
    writeFileSync(join(folder, `legacy_${module}.py`), text);
    const renamed = suite
      .replace(new RegExp(`^import ${module}$`, "m"), `import legacy_${module} as ${module}`)
      .replace(new RegExp(`^from ${module} `, "gm"), `from legacy_${module} `);
    writeFileSync(join(folder, "test_own.py"), renamed);
    return run(["python3", "-m", "unittest", "test_own"], folder).code === 0;
  });
}
