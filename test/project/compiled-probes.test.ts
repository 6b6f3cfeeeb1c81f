import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test, vi } from "vitest";
import { openSandbox } from "../../sandbox/index.ts";
import { compileProbes, findPython } from "../../src/languages/python/project/index.ts";

const top = mkdtempSync(join(tmpdir(), "compiled-"));
const root = mkdtempSync(join(top, "project-"));
const sandbox = await openSandbox({ widening: { env: [], read: [], network: false }, disabled: false, hidden: [root] });
const python = await findPython({ root, sandbox });

afterAll(() => {
  vi.unstubAllEnvs();
  rmSync(top, { recursive: true });
});

test("the interpreter loads xiyou's packages from the cached bytecode", async () => {
  vi.stubEnv("XDG_CACHE_HOME", join(top, "cache"));
  const folder = (await compileProbes(python, sandbox)) ?? "";
  const { stderr } = await sandbox.run({
    purpose: "toolchain",
    command: [python.executable, "-B", "-v", "-c", "import xiyou_support"],
    cwd: folder,
    read: [folder, ...python.readPaths],
    write: [],
  });
  expect(stderr).toMatch(/code object from '.*xiyou_support\/__pycache__\/scene\.[\w-]+\.pyc'/);
});

test("a copy that has lost a file is not used, and is made again", async () => {
  vi.stubEnv("XDG_CACHE_HOME", join(top, "cache"));
  const folder = (await compileProbes(python, sandbox)) ?? "";
  rmSync(join(folder, "xiyou_probe/server.py"));
  expect(await compileProbes(python, sandbox)).toBeUndefined();
  expect(await compileProbes(python, sandbox)).toBe(folder);
});

test("a cache that cannot be written is done without", async () => {
  writeFileSync(join(top, "file"), "");
  vi.stubEnv("XDG_CACHE_HOME", join(top, "file"));
  expect(await compileProbes(python, sandbox)).toBeUndefined();
});
