import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Backend } from "./backend.ts";
import { createSandbox } from "./create.ts";
import type { Launch } from "./types.ts";

const SCRIPT = `
read -r _ < ../listed/file && echo > written && echo working
read -r _ < ../unlisted && echo "read a file that was not listed"
read -r _ < ../listed/project/file && echo "read a hidden project"
echo > ../listed/written && echo "wrote outside its scratch folder"
echo > "/dev/tcp/127.0.0.1/$1" && echo "reached the network"
echo finished`;

/** Tries what a back end must refuse, on files and a listener made for the purpose. Returns what went wrong. */
export async function canaryFault(backend: Backend): Promise<string | undefined> {
  const folder = mkdtempSync(join(tmpdir(), "xiyou-canary-"));
  const listener = createServer((socket) => socket.destroy());
  try {
    const [listed, scratch] = [join(folder, "listed"), join(folder, "scratch")];
    mkdirSync(join(listed, "project"), { recursive: true });
    mkdirSync(scratch);
    for (const file of ["unlisted", "listed/file", "listed/project/file"])
      writeFileSync(join(folder, file), "canary\n");
    await once(listener.listen(0, "127.0.0.1"), "listening");
    const sandbox = createSandbox(backend, { env: [], read: [], network: false }, [join(listed, "project")]);
    const { stdout, stderr } = await sandbox.run({
      purpose: "toolchain",
      ...canaryCommand((listener.address() as AddressInfo).port),
      cwd: scratch,
      read: [listed],
      write: [scratch],
      limits: { seconds: 30 },
    });
    const lines = stdout.trim().split("\n");
    if (lines[0] !== "working" || lines.at(-1) !== "finished") {
      return `it could not run a program: ${stderr.trim().split("\n")[0] || "no output"}`;
    }
    return lines.length > 2 ? `a test program ${lines.slice(1, -1).join(", ")}` : undefined;
  } catch (error) {
    return (error as Error).message;
  } finally {
    listener.close();
    rmSync(folder, { recursive: true, force: true });
  }
}

// Only bash has /dev/tcp. Elsewhere, as on Alpine, the slower Node makes the connection.
function canaryCommand(port: number): Pick<Launch, "command"> {
  // Without --norc, bash takes a socket on stdin for a remote login and reads start-up files.
  if (existsSync("/bin/bash")) return { command: ["/bin/bash", "--norc", "-c", SCRIPT, "canary", String(port)] };
  const program = `
    const script = process.argv[1];
    require("net").connect(${port}, "127.0.0.1", () => report("true")).on("error", () => report("false"));
    function report(connected) {
      require("child_process").spawnSync("/bin/sh", ["-c", script.replace(/echo > ".dev.tcp.*?"/, connected)], { stdio: "inherit" });
      process.exit();
    }`;
  return { command: [process.execPath, "-e", program, SCRIPT] };
}
