import { once } from "node:events";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { makeTemporary, removeScratchSync } from "../src/run/scratch.ts";
import type { Backend } from "./backend.ts";
import { createSandbox } from "./create.ts";
import { noWidening } from "./policy.ts";

const script = (connect: string): string => `
read -r _ < ../listed/file && echo > written && echo working
read -r _ < ../unlisted && echo "read a file that was not listed"
read -r _ < ../listed/project/file && echo "read a hidden project"
echo > ../listed/written && echo "wrote outside its scratch folder"
${connect} && echo "reached the network"
echo finished`;

/** Tries what a back end must refuse, on files and a listener made for the purpose. Returns what went wrong. */
export async function canaryFault(backend: Backend): Promise<string | undefined> {
  const folder = makeTemporary("canary");
  const listener = createServer((socket) => socket.destroy());
  try {
    const [listed, scratch] = [join(folder, "listed"), join(folder, "scratch")];
    mkdirSync(join(listed, "project"), { recursive: true });
    mkdirSync(scratch);
    for (const file of ["unlisted", "listed/file", "listed/project/file"])
      writeFileSync(join(folder, file), "canary\n");
    await once(listener.listen(0, "127.0.0.1"), "listening");
    const sandbox = createSandbox(backend, noWidening, [join(listed, "project")]);
    const { stdout, stderr } = await sandbox.run({
      purpose: "toolchain",
      command: canaryCommand((listener.address() as AddressInfo).port),
      cwd: scratch,
      read: [listed, process.execPath],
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
    removeScratchSync(folder);
  }
}

// Only bash has /dev/tcp. Elsewhere, as on Alpine, the slower Node makes the connection.
function canaryCommand(port: number): string[] {
  // Without --norc, bash takes a socket on stdin for a remote login and reads start-up files.
  if (existsSync("/bin/bash")) return ["/bin/bash", "--norc", "-c", script(`echo > /dev/tcp/127.0.0.1/${port}`)];
  const connect = `"$0" -e 'net.connect(${port}, "127.0.0.1", process.exit)'`;
  return ["/bin/sh", "-c", script(connect), process.execPath];
}
