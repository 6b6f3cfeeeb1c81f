import { spawnSync } from "node:child_process";
import { mkdirSync, symlinkSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { openSandbox } from "../../sandbox/index.ts";
import { openJavaScript } from "../../src/languages/javascript/probing/index.ts";
import { snapshot } from "../../src/run/workspace/index.ts";
import { folderWith } from "../project/projects.ts";

type Files = Record<string, string>;

/** A project as a run sees it: copied, and itself hidden from the sandbox. `links` are made relative, as npm does. */
export async function projectOf(files: Files, { links = {} as Files, under = ".", read = [] as string[] } = {}) {
  const top = folderWith(files);
  for (const [link, target] of Object.entries(links)) {
    mkdirSync(dirname(join(top, link)), { recursive: true });
    symlinkSync(relative(dirname(join(top, link)), resolve(top, target)), join(top, link));
  }
  const [root, scratch] = [join(top, under), folderWith({})];
  const original = join(scratch, "original");
  await snapshot(root, original, []);
  const widening = { env: [], read, network: false };
  const sandbox = await openSandbox({ widening, disabled: false, hidden: [root] });
  return { sandbox, workspace: { root, original, scratch, testFrameworks: {} } };
}

/** What each list of steps lets a caller see. Files are called `m.*`, so that the module is `m`. */
export async function seenBy(probe, ...scenarios: string[][]) {
  const scripts = scenarios.map((steps) => steps.map((source, index) => [[], `r${index}`, source]));
  const played = await probe.play(scripts);
  return played.map(({ steps, ended }) => ended ?? steps.map(({ seen, cut }) => cut ?? seen));
}

/** The result of one expression, or why the file does not load. */
export async function resultOf(context, file: string, source: string) {
  const specimen = await openJavaScript(context, file, []);
  if (typeof specimen === "string") return specimen;
  const [[seen]] = await seenBy(specimen.original, [source]);
  await specimen.close();
  return seen.result ?? seen;
}

/** Runs a saved suite with plain Node, from the project's root. */
export function passes({ tests }, root: string) {
  folderWith(Object.fromEntries(tests.map(({ path, text }) => [`pinned/${path}`, text])), root);
  const { status, stdout } = spawnSync(process.execPath, [`pinned/${tests[0].path}`], { cwd: root, encoding: "utf8" });
  return status === 0 || stdout;
}
