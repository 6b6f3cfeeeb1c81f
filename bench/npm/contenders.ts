import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { cli, run } from "../tools.ts";
import { biome, eslint } from "./linters.ts";

/** Rewrites the sources in place, in a folder that holds a package without its suite. */
type Contender = (folder: string, sources: string[]) => { seconds: number; status?: string };

export const contenders: Record<string, Contender> = { xiyou: byXiyou, eslint: byEslint, biome: byBiome };

/** The rules with a fix that removes or reshapes a branch, a loop or a declaration. */
const ESLINT_RULES: Record<string, unknown> = {
  ...switchedOn(
    "",
    `no-lonely-if no-var prefer-const no-useless-return no-extra-boolean-cast no-extra-label
    no-unused-labels prefer-arrow-callback arrow-body-style operator-assignment object-shorthand`,
  ),
  "no-else-return": ["error", { allowElseIf: false }],
  "no-unneeded-ternary": ["error", { defaultAssignment: false }],
  "logical-assignment-operators": ["error", "always", { enforceForIfStatements: true }],
  ...switchedOn("sonarjs/", "prefer-while prefer-immediate-return"),
  ...switchedOn(
    "unicorn/",
    `no-lonely-if no-negated-condition no-for-loop no-useless-length-check prefer-array-find
    prefer-array-some prefer-array-flat prefer-array-flat-map prefer-includes prefer-math-min-max
    prefer-optional-catch-binding prefer-switch prefer-ternary`,
  ),
};

/** The recommended rules of two groups, and those of their others that bear on structure. `noVar` only breaks suites. */
const BIOME_RULES: Record<string, unknown> = {
  preset: "none",
  complexity: { preset: "recommended", ...switchedOn("", "useSimplifiedLogicExpression useWhile") },
  style: {
    preset: "recommended",
    ...switchedOn("", "noUselessElse noNegationElse useCollapsedIf useCollapsedElseIf useShorthandAssign"),
  },
};

function byXiyou(folder: string, sources: string[]): ReturnType<Contender> {
  const command = [...cli, "refactor", ...sources, "--work-dir", "xiyou-run", "--json"];
  const { stdout, stderr, seconds } = run(command, folder, {}, 1800);
  const { status = "error" } = JSON.parse(stdout || "{}") as { status?: string };
  if (status === "error") console.error(stderr.slice(-2000));
  const code = join(folder, "xiyou-run/code");
  if (existsSync(code)) cpSync(code, folder, { recursive: true });
  return { seconds, status };
}

function byEslint(folder: string, sources: string[]): ReturnType<Contender> {
  return eslint(ESLINT_RULES, ["--fix", ...sources], folder);
}

function byBiome(folder: string, sources: string[]): ReturnType<Contender> {
  // Its fixes expect its own layout: they turn `}else{ if` into `}elseif`.
  const formatted = biome(BIOME_RULES, ["format", "--write", ...sources], folder);
  const fixed = biome(BIOME_RULES, ["lint", "--write", "--unsafe", ...sources], folder);
  return { seconds: formatted.seconds + fixed.seconds };
}

function switchedOn(prefix: string, names: string): Record<string, string> {
  return Object.fromEntries(names.split(/\s+/).map((name) => [prefix + name, "error"]));
}
