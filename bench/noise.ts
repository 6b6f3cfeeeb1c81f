// npm run bench:noise [-- ATTEMPTS]
import { cpSync } from "node:fs";
import type { OptimizeRecord } from "../src/goal/types.ts";
import { asset } from "../src/run/assets.ts";
import { cli, inTemporaryFolder, printTable, run } from "./tools.ts";

const attempts: number = Number(process.argv[2] ?? 100);
const mostKept: number = Math.floor(attempts / 50);

// The benchmark is a real timing, so the noise is this machine's. Each attempt adds a comment of its own.
const record: OptimizeRecord = inTemporaryFolder((folder) => {
  cpSync(asset("examples/tags"), folder, { recursive: true });
  const terms = ["--benchmark", "python3 bench.py", "--editable", "tags.py", "--budget", "1h"];
  const agent = ["--agent-command", 'echo "# attempt $XIYOU_ATTEMPT" >> tags.py', "--max-retries", `${attempts - 1}`];
  const command = [...cli, "optimize", "Make it faster", ...terms, ...agent];
  const { code, stdout, stderr } = run([...command, "--yes", "--json"], folder, {}, 3700);
  if (code !== 0) throw new Error(`xiyou optimize failed:\n${stderr}${stdout}`);
  return JSON.parse(stdout);
});

const outcomes = (outcome: string): number => record.attempts.filter((each) => each.outcome === outcome).length;
const measured: number = record.attempts.filter(({ samples }) => samples.length > 1).length;
const samples: number[] = record.attempts.flatMap((attempt) => attempt.samples).sort((a, b) => a - b);
const spread: string[] = [0.05, 0.5, 0.95].map((share) => `${samples[Math.floor(share * samples.length)]?.toFixed(1)}`);
printTable(
  ["Attempts", "Measured", "Kept", "Rejected", "Invalid", "Runs", "5%, 50% and 95% of runs (ms)", "Seconds"],
  [
    [
      ...[record.attempts.length, measured, outcomes("kept"), outcomes("rejected"), outcomes("invalid")].map(String),
      ...[samples.length, spread.join(", "), record.seconds].map(String),
    ],
  ],
);
console.log(`\nThe run's status is ${record.status}. The target is at most ${mostKept} kept.`);
// An attempt that never reached the ruler says nothing about noise.
process.exitCode = measured === attempts && outcomes("kept") <= mostKept ? 0 : 1;
