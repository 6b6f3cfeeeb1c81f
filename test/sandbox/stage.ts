import { spawn } from "node:child_process";
import { chmodSync, chownSync, cpSync, mkdirSync, mkdtempSync, readdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { build } from "esbuild";
import { readProc } from "../../sandbox/process-tree.ts";

export const NOBODY = 65534;

/** An installed copy of the sandbox that any user can read, wherever the repository lies. */
export async function createStage() {
  const stage = mkdtempSync("/tmp/xiyou-stage-");
  chmodSync(stage, 0o755);
  writeFileSync(join(stage, "package.json"), '{"type":"module"}');
  for (const name of ["koffi", "@koromix"]) {
    cpSync(join("node_modules", name), join(stage, "node_modules", name), { recursive: true });
  }
  const common = { bundle: true, platform: "node", external: ["koffi"] };
  const [driver, launcher] = [join(stage, "dist/driver.js"), join(stage, "dist/landlock-launcher.cjs")];
  await build({ ...common, entryPoints: ["test/sandbox/driver.ts"], outfile: driver, format: "esm" });
  await build({ ...common, entryPoints: ["sandbox/landlock/launcher.ts"], outfile: launcher, format: "cjs" });
  const node = process.execPath.startsWith("/usr/") ? process.execPath : join(stage, "node");
  if (node !== process.execPath) cpSync(process.execPath, node);

  function start(job, uid) {
    const env = { PATH: process.env.PATH, HOST_TOKEN: "hunter2" };
    const child = spawn(node, [driver], { uid, gid: uid, cwd: stage, env });
    child.stdin.end(JSON.stringify(job));
    return child;
  }

  async function drive(job, uid) {
    const child = start(job, uid);
    const [stdout, stderr] = await Promise.all([text(child.stdout), text(child.stderr)]);
    if (!stdout) throw new Error(stderr);
    return JSON.parse(stdout);
  }

  /** A fresh folder that the user owns throughout, so that only the sandbox can refuse anything in it. */
  function folder(files, uid) {
    const root = mkdtempSync(join(stage, "case 西游-"));
    mkdirSync(join(root, "scratch"));
    for (const [path, content] of Object.entries(files)) {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      writeFileSync(join(root, path), content);
    }
    if (uid) for (const path of ["", ...readdirSync(root, { recursive: true })]) chownSync(join(root, path), uid, uid);
    return root;
  }

  return { path: stage, node, start, drive, folder };
}

export function processesMentioning(word) {
  return readdirSync("/proc").filter((pid) => /^\d+$/.test(pid) && readProc(Number(pid), "cmdline").includes(word));
}
