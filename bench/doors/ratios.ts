import { cpSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { asset } from "../../src/run/assets.ts";
import { sum } from "../../src/run/collections.ts";
import { type Attempt, attempt, meanSeconds, scoreHead, scoreOf } from "../attempts.ts";
import { cli, inTemporaryFolder, outputOf, printTable, runOrFail, xiyou } from "../tools.ts";
import { features } from "./features.ts";
import type { Measured } from "./measure.ts";

export interface Ratio {
  name: string;
  detail: string;
  ratio: number;
  most: number;
  /** Why it is missed, whatever the ratio. */
  fault?: string;
}

/** These run with the product's defaults. */
export const ratios: Record<string, (pairs: number) => Ratio> = { help, peers, pytest, rerun };

const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;

function help(): Ratio {
  const [own, bare] = inTurns(
    9,
    () => timed([...cli, "--help"], "."),
    () => timed([process.execPath, "-e", "0"], "."),
  );
  return compare("`--help` to `node -e 0`", own, bare, 2);
}

function peers(pairs: number): Ratio {
  const all = readdirSync(asset("bench/pairs/python"))
    .sort()
    .map((name) => asset("bench/pairs/python", name));
  const names = all.filter((_, index) => index % Math.ceil(all.length / pairs) === 0);
  // An untimed round fills the caches.
  for (const tool of ["xiyou", "hypothesis"]) attempt(tool, names[0] ?? "");
  const [own, hypothesis, crosshair]: [Attempt[], Attempt[], Attempt[]] = [[], [], []];
  for (const name of names) {
    own.push(attempt("xiyou", name));
    hypothesis.push(attempt("hypothesis", name));
  }
  // Once it has spent more than the other peer took in all, it cannot be the fastest.
  for (const name of names)
    if (sum(crosshair, ({ seconds }) => seconds) <= meanSeconds(hypothesis) * names.length)
      crosshair.push(attempt("crosshair", name));
  printTable(
    ["Tool", "Pairs", ...scoreHead],
    Object.entries({ xiyou: own, hypothesis, crosshair }).map(([tool, attempts]) => [
      tool,
      String(attempts.length),
      ...scoreOf(attempts),
    ]),
  );
  const fastest = Math.min(...[hypothesis, crosshair].filter(({ length }) => length === names.length).map(meanSeconds));
  const wrong = own.filter(({ expected, said }) => said !== (expected === "differs" ? "differs" : "nothing")).length;
  return {
    ...compare("`verify` to the fastest peer", meanSeconds(own), fastest, 0.5),
    ...faultIf(wrong > 0, `${wrong} wrong`),
  };
}

function pytest(): Ratio {
  // The interpreter itself: a version manager's shim would add to the baseline.
  const python = outputOf(["python3", "-c", "import sys; print(sys.executable)"]).trim();
  const [own, bare] = inTurns(
    3,
    () =>
      inTemporaryFolder((cwd) => {
        cpSync(asset("bench/doors/legacy.py"), join(cwd, "legacy.py"));
        return timed([...cli, "refactor", "legacy.py", "--python", python], cwd);
      }),
    () =>
      inTemporaryFolder((cwd) => {
        writeFileSync(join(cwd, "test_sum.py"), "def test_sum():\n    assert 1 + 1 == 2\n");
        return timed([python, "-m", "pytest"], cwd);
      }),
  );
  return compare("`refactor` of 50 lines to a bare pytest", own, bare, 3);
}

function rerun(): Ratio {
  // An untimed gate of another project, so that the first run does not also pay for compiling xiyou.
  inTemporaryFolder((cwd) => xiyou(["gate", ...(features.gate?.setUp(cwd, 1).args ?? [])], cwd));
  return inTemporaryFolder((cwd) => {
    // The gate keeps results by content, so the first run needs a project that it has not seen.
    writeFileSync(join(cwd, "pyproject.toml"), `# ${cwd}\n`);
    features.gate?.setUp(cwd, 3);
    const gate = (): ReturnType<typeof xiyou> => xiyou(["gate", "--base", "HEAD"], cwd);
    const [first, ...again] = [gate(), gate(), gate(), gate()];
    const statuses = [first, ...again].map(({ status }) => status);
    return {
      ...compare("`gate` again to its first run", median(again.map(({ seconds }) => seconds)), first.seconds, 0.2),
      ...faultIf(
        statuses.some((status) => status !== "same"),
        statuses.join(", "),
      ),
    };
  });
}

/** The feature and interface whose time grows most from the small input to the large. */
export function growthRatio(results: Map<string, Measured>): Ratio[] {
  const all = [...results].flatMap(([key, large]) => {
    const small = key.endsWith(" large") ? results.get(key.replace(/large$/, "small")) : undefined;
    if (!small || [small.status, large.status].includes("error")) return [];
    return [compare(`Ten times the input, at worst (${key.replace(/ large$/, "")})`, large.seconds, small.seconds, 12)];
  });
  return all.sort((a, b) => b.ratio - a.ratio).slice(0, 1);
}

/** The median times of two jobs that take turns, so that a busy moment slows both. */
function inTurns(rounds: number, first: () => number, second: () => number): [number, number] {
  const times = Array.from({ length: rounds }, () => [first(), second()] as const);
  return [median(times.map(([time]) => time)), median(times.map(([, time]) => time))];
}

function compare(name: string, own: number, other: number, most: number): Ratio {
  return { name, detail: `${own.toFixed(3)} s to ${other.toFixed(3)} s`, ratio: own / other, most };
}

function faultIf(isFaulty: boolean, fault: string): Pick<Ratio, "fault"> {
  return isFaulty ? { fault } : {};
}

function timed(command: string[], cwd: string): number {
  return runOrFail(command, cwd).seconds;
}
