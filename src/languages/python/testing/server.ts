import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import type { Running } from "../../../../sandbox/types.ts";
import type { Answer } from "../../journal.ts";
import type { JobContext, PythonToolchain } from "../../types.ts";
import { probesFolder } from "../project/index.ts";
import { frameworkOf, pythonOf } from "../project/toolchain.ts";

interface Server {
  ask(request: object): Promise<Answer>;
  stop(): Promise<void>;
}

interface Connection {
  process: Running;
  waiting: Map<number, (answer: Answer) => void>;
}

/** Starts the runner's server, and starts it again if a test brings it down. */
export function startServer(context: JobContext, folder: string): Server {
  let connection: Connection | undefined;
  let lastId = 0;
  let stopped = false;

  function connect(): Connection {
    const process = launch(context, folder);
    const waiting: Connection["waiting"] = new Map();
    let stderr = "";
    process.stdin.on("error", () => {});
    process.stderr.on("data", (chunk: Buffer) => {
      stderr = (stderr + chunk).slice(-8000);
    });
    createInterface({ input: process.stdout }).on("line", (line) => {
      // A .pth file may print while the interpreter starts.
      if (!line.startsWith('{"id": ') || !line.endsWith('"}')) return;
      const answer = JSON.parse(line) as Answer & { id: number };
      waiting.get(answer.id)?.(answer);
      waiting.delete(answer.id);
    });
    const answerAll = (serverStoppedBy: string | undefined): void => {
      connection = undefined;
      for (const answer of waiting.values())
        answer({ exitCode: null, hung: false, journal: "", log: stderr, serverStoppedBy });
    };
    process.ended.then(
      ({ stoppedBy }) => answerAll(stoppedBy),
      (error: Error) => answerAll(error.message),
    );
    return { process, waiting };
  }

  connection = connect();
  return {
    async ask(request: object): Promise<Answer> {
      context.signal?.throwIfAborted();
      if (stopped) throw new Error("The test runner is closed.");
      connection ??= connect();
      const { process, waiting } = connection;
      const id = ++lastId;
      const answer = new Promise<Answer>((resolve) => waiting.set(id, resolve));
      process.stdin.write(`${JSON.stringify({ id, ...request })}\n`);
      await answer;
      context.signal?.throwIfAborted();
      return answer;
    },
    async stop(): Promise<void> {
      stopped = true;
      await connection?.process.stop();
    },
  };
}

/** The environment of any test run: repeatable, and with the project's interpreter first on PATH. */
export function testEnvironment(python: PythonToolchain): Record<string, string> {
  const PATH = [dirname(python.executable), "/usr/local/bin", "/usr/bin", "/bin"].join(":");
  return { ...python.env, PATH, PYTHONHASHSEED: "0", PYTHONDONTWRITEBYTECODE: "1", PYTHONIOENCODING: "utf-8" };
}

function launch({ workspace, sandbox, signal }: JobContext, folder: string): Running {
  const testFramework = frameworkOf(workspace);
  const python = pythonOf(workspace);
  const runner = join(probesFolder(python), "xiyou_runner");
  const cwd = join(folder, "server");
  mkdirSync(cwd, { recursive: true });
  return sandbox.start({
    purpose: "tests",
    command: [python.executable, join(runner, "__main__.py"), testFramework],
    cwd,
    read: [...python.readPaths, dirname(runner), workspace.original],
    write: [folder],
    env: testEnvironment(python),
    // The server lives as long as the run, and holds each suite to a limit of its own.
    limits: { seconds: 24 * 60 * 60, outputBytes: 256 * 1024 * 1024 },
    signal,
  });
}
