import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll } from "vitest";
import { openSandbox } from "../../sandbox/index.ts";
import { findPython } from "../../src/languages/python/project/index.ts";
import type { JobContext, TestFramework, Workspace } from "../../src/languages/types.ts";
import { snapshot } from "../../src/run/workspace/index.ts";

const top = realpathSync(mkdtempSync(join(tmpdir(), "xiyou-projects-")));
process.env.XDG_CACHE_HOME = join(top, "cache");
afterAll(() => rmSync(top, { recursive: true, force: true }));

export const sandbox = await openSandbox({
  widening: { env: [], read: [], network: false },
  disabled: false,
  hidden: [],
});

export function folderWith(files: Record<string, string | Uint8Array>, folder = mkdtempSync(join(top, "项目 "))) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

export async function contextFor(
  files: Record<string, string | Uint8Array>,
  testFramework: TestFramework = "unittest",
): Promise<JobContext> {
  const workspace = await workspaceWith(files);
  const python = await findPython({ root: workspace.root, sandbox });
  return { sandbox, workspace: { ...workspace, testFrameworks: { python: testFramework }, python } };
}

export async function workspaceWith(files: Record<string, string | Uint8Array>): Promise<Workspace> {
  const root = folderWith(files);
  const scratch = folderWith({});
  const original = join(scratch, "original");
  await snapshot(root, original, []);
  return { root, original, scratch, testFrameworks: {} };
}
