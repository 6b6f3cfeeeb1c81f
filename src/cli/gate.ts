import { mkdirSync, statSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { type Command, InvalidArgumentError } from "commander";
import type { GateOptions } from "../gate/options.ts";
import { UsageError } from "../run/errors.ts";
import { parseShard, SHARD_HINT } from "../run/shard.ts";
import { repeated, withExamineFlags } from "./flags.ts";
import { withProgress } from "./follow.ts";
import { type OutputFlags, printResult } from "./output.ts";

interface GateFlags extends GateOptions, OutputFlags {
  sarif?: string;
  junit?: string;
  markdown?: string;
  annotations?: boolean;
}

export function gateCommand(program: Command): Command {
  const command = program
    .command("gate")
    .description("check that a branch, or what is staged, keeps the old behaviour")
    .argument("[paths...]", "check only the changed files under these")
    .option("--base <ref>", "the branch or commit to compare with, from its merge base with HEAD")
    .option("--staged", "check the index and not the working tree (--base is then HEAD by default)")
    .option("--accept <name>", "this function, class or file is meant to behave differently (repeatable)", repeated)
    .option("--refactor-only", 'check only the commits whose subject starts with "refactor:"')
    .option("--shard <i/n>", "check only the i-th of n shares of the changed files", shard)
    .option("--no-cache", "neither use nor keep an earlier result")
    .option("--sarif <file>", "also write the findings as SARIF 2.1.0")
    .option("--junit <file>", "also write them as JUnit XML")
    .option("--markdown <file>", "also write them as Markdown, for a step summary")
    .option("--annotations", "also print them as GitHub annotations");
  return withExamineFlags(command, "3s to 10s, by the number of files").action(runGate);
}

async function runGate(paths: string[], flags: GateFlags): Promise<void> {
  const { json, sarif, junit, markdown, annotations, ...options } = flags;
  const outputs = [sarif, junit, markdown].filter((path) => path !== undefined).map((path) => resolve(path));
  const folder = outputs.find((path) => statSync(path, { throwIfNoEntry: false })?.isDirectory());
  if (folder) throw new UsageError(`${folder} is a folder. Give the report a file's name.`);

  const { gate } = await import("../../graphs/start-gate.ts");
  const record = await withProgress((hooks) => gate({ ...options, paths, outputs, cwd: process.cwd() }, hooks));
  const reports = await import("../../reports/gate/index.ts");
  if (sarif) save(sarif, reports.gateSarif(record));
  if (junit) save(junit, reports.gateJunit(record));
  if (markdown) save(markdown, reports.gateMarkdown(record));
  if (annotations) (json ? process.stderr : process.stdout).write(reports.gateAnnotations(record));
  printResult(record, reports.renderGate(record, { color: process.stdout.hasColors?.() ?? false }), { json });
}

/** In place, since the path may be a device, or a file that CI has opened. */
function save(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

function shard(text: string): GateOptions["shard"] {
  const share = parseShard(text);
  if (!share) throw new InvalidArgumentError(SHARD_HINT);
  return share;
}
