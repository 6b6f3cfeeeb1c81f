import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { asset } from "../src/run/assets.ts";

export interface Ran {
  /** Null when it was stopped at the limit. */
  code: number | null;
  stdout: string;
  stderr: string;
  seconds: number;
}

/** The built command. */
export const cli: string[] = [process.execPath, asset("dist/cli.js")];
const environment: string = asset("node_modules/.cache/bench-python");
export const python: string = join(environment, "bin/python");

/** Installs the peers once, and prints what the figures were measured with. */
export function prepare(): void {
  install(asset("bench/requirements.txt"), environment);
  const peers = outputOf([python, "-m", "pip", "freeze"]).match(/^(coverage|crosshair-tool|hypothesis)==.*/gm) ?? [];
  console.log([`Node ${process.version}`, outputOf([python, "--version"]).trim(), ...peers].join(", "));
}

/** Keeps a virtual environment in step with a requirements file, and returns its interpreter. */
export function install(requirements: string, folder: string): string {
  const [interpreter, stamp] = [join(folder, "bin/python"), join(folder, "installed.txt")];
  const wanted = readFileSync(requirements, "utf8");
  if (!existsSync(stamp) || readFileSync(stamp, "utf8") !== wanted) {
    outputOf(["python3", "-m", "venv", folder]);
    outputOf([interpreter, "-m", "pip", "install", "--quiet", "-r", requirements]);
    writeFileSync(stamp, wanted);
  }
  return interpreter;
}

export function standardLibrary(interpreter: string): string {
  return outputOf([interpreter, "-c", "import sysconfig; print(sysconfig.get_path('stdlib'))"]).trim();
}

export function run(
  [program = "", ...args]: string[],
  cwd: string,
  env: NodeJS.ProcessEnv = {},
  limitSeconds: number = 300,
): Ran {
  const began = performance.now();
  const { status, stdout, stderr } = spawnSync(program, args, {
    cwd,
    env: { ...process.env, ...env },
    encoding: "utf8",
    input: "",
    timeout: limitSeconds * 1000,
    killSignal: "SIGKILL",
    maxBuffer: 2 ** 28,
  });
  return { code: status, stdout, stderr, seconds: (performance.now() - began) / 1000 };
}

export function runOrFail(command: string[], cwd: string): Ran {
  const ran = run(command, cwd);
  if (ran.code !== 0) throw new Error(`${command.join(" ")} failed:\n${ran.stderr}${ran.stdout}`);
  return ran;
}

export function outputOf(command: string[], cwd: string = "."): string {
  return runOrFail(command, cwd).stdout;
}

/** The built command, on the same interpreter as its peers. */
export function xiyou(args: string[], cwd: string): Ran & { status: string } {
  const ran = run([...cli, ...args, "--python", python, "--json"], cwd);
  return { ...ran, status: ran.stdout ? (JSON.parse(ran.stdout) as { status: string }).status : "error" };
}

export function inTemporaryFolder<T>(work: (folder: string) => T): T {
  const folder = mkdtempSync(join(tmpdir(), "bench-"));
  try {
    return work(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

export function printTable(head: string[], rows: string[][]): void {
  const line = (cells: string[]): string => `| ${cells.join(" | ")} |`;
  console.log(["", line(head), `|${"---|".repeat(head.length)}`, ...rows.map(line)].join("\n"));
}
