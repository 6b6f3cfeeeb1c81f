import { spawnSync } from "node:child_process";
import { chmodSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, it } from "vitest";
import { project } from "../e2e/cli.ts";

function prepare(settings) {
  const { root } = project({ "bin/npm": '#!/bin/sh\necho "$1"\n' });
  chmodSync(join(root, "bin/npm"), 0o755);
  const env = { PATH: `${root}/bin:${process.env.PATH}`, ...settings };
  return spawnSync("sh", [resolve("scripts/prepare.sh")], { cwd: root, env, encoding: "utf8" });
}

it("installs its tools and builds, but names the way round a global install from git", () => {
  const [fromGit, global] = [{ _PACOTE_NO_PREPARE_: "git+file:///clone" }, { npm_config_global: "true" }];
  for (const settings of [fromGit, global, { ...fromGit, ...global, npm_config_install_links: "true" }])
    expect(prepare(settings)).toMatchObject({ status: 0, stdout: "ci\nrun\nrun\n" });
  expect(prepare({ ...fromGit, ...global })).toMatchObject({
    status: 1,
    stdout: "",
    stderr: expect.stringContaining("npm pack"),
  });
});
