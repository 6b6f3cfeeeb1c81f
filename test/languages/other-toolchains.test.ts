import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll, afterEach, describe, expect, it, vi } from "vitest";
import { openSandbox } from "../../sandbox/index.ts";
import { openBench } from "../../src/judge/bench.ts";
import { keepCompiledCrates, reuseCompiledCrates } from "../../src/languages/other/compiled-crates.ts";
import { openOtherRunner } from "../../src/languages/other/testing.ts";
import { isOtherTest, otherToolchain } from "../../src/languages/other/toolchain.ts";
import { backends } from "../sandbox/backends.ts";

const top = realpathSync(mkdtempSync(join(tmpdir(), "toolchains-")));
afterAll(() => rmSync(top, { recursive: true, force: true }));
afterEach(() => vi.unstubAllEnvs());

function folderOf(files) {
  const folder = mkdtempSync(join(top, "f-"));
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text, { mode: 0o755 });
  }
  return folder;
}

async function runIn(root, files, command, { backend, candidate = {} }) {
  const scratch = folderOf({});
  const original = join(scratch, "original");
  cpSync(root, original, { recursive: true });
  const widening = { env: [], read: [], network: false };
  const sandbox = await openSandbox({ widening, disabled: false, hidden: [root], backend });
  const context = { sandbox, workspace: { root, original, scratch } };
  const bench = openBench(context, openOtherRunner(context, otherToolchain(root, files, command)));
  const run = await bench.run({ suite: { kind: "opaque", command }, tests: [], candidate, patienceSeconds: 60 });
  await bench.close();
  return run;
}

it("tells tests from code", () => {
  const tests = `a_test.go pkg/testdata/x.go tests/it.rs src/tests.rs src/test/java/a/Helper.java FeeTest.java
    app/src/androidTest/A.kt spec/fee_spec.rb test_fee.c t/fee.t Shop.Tests/Fee.cs Tests/A/B.swift`.split(/\s+/);
  const code = `test_mode.go spec/schema.go src/latest.rs src/main/java/PageSpec.java src/main/java/a/test/B.java
    Contest.java Testament.java lib/attest.rb AUDIT.java`.split(/\s+/);
  expect([...tests, ...code].filter(isOtherTest)).toEqual(tests);
});

describe.each(backends)("under %s", (backend) => {
  it("opens downloads and the command's programs for reading, and no credentials beside them", async () => {
    const open = [".cargo/registry/cache/a", ".m2/repository/a", ".gradle/caches/modules-2/a", "tool/lib/a"];
    const closed = `.cargo/credentials.toml .m2/settings.xml .m2/settings-security.xml .gradle/gradle.properties
      .netrc tool/etc/login bin/deploy`.split(/\s+/);
    const home = folderOf({
      ...Object.fromEntries(open.map((path) => [path, `open ${path}\n`])),
      ...Object.fromEntries(closed.map((path) => [path, "hunter2\n"])),
      ".cargo/config.toml": '[registries.work]\nindex = "sparse+https://crates.example/"\ntoken = "hunter2"\n',
      "tool/bin/check": '#!/bin/sh\ncat "$@"\n',
      "bin/java": "#!/bin/sh\n",
    });
    vi.stubEnv("HOME", home);
    vi.stubEnv("PATH", `${home}/tool/bin:${home}/bin:${process.env.PATH}`);
    for (const name of ["CARGO_HOME", "GRADLE_USER_HOME"]) vi.stubEnv(name, "");
    const paths = [...open, ...closed, ".cargo/config.toml"].map((path) => `'${home}/${path}'`).join(" ");
    const command = `check ${paths} "$CARGO_HOME/config.toml"; echo x > '${home}/.m2/repository/b'`;
    const { log } = await runIn(folderOf({}), ["a.rs", "A.java"], command, { backend });
    for (const path of open) expect(log).toContain(`open ${path}`);
    expect(log).toContain("crates.example");
    expect(log).not.toContain("hunter2");
    expect(readdirSync(join(home, ".m2/repository"))).toEqual(["a"]);
  });
});

it.skipIf(spawnSync("make", ["-v"]).status !== 0)(
  "has make build the candidate, not trust the original's output",
  async () => {
    const root = folderOf({ "fee.c": "old", "fee.out": "old", Makefile: "fee.out: fee.c\n\tcp fee.c fee.out\n" });
    const { log } = await runIn(root, ["fee.c"], "make -s && cat fee.out", { candidate: { "fee.c": "new" } });
    expect(log).toBe("new");
  },
);

it("carries downloaded crates from run to run, and never the project's own", () => {
  const hash = "0123456789abcdef";
  const builtOf = (name) => [
    `.fingerprint/${name}-${hash}/lib`,
    `build/${name}-${hash}/out/a.rs`,
    `deps/lib${name.replace("-", "_")}-${hash}.rlib`,
  ];
  const built = [...builtOf("fast-sort"), ...builtOf("libc"), ...builtOf("shop"), "libshop.rlib", "shop"];
  const finished = folderOf(
    Object.fromEntries(
      [".rustc_info.json", ...built.map((path) => `debug/${path}`)].map((path) => [`target/${path}`, ""]),
    ),
  );
  const lock = ['"fast-sort"\nsource = "x"', '"libc"\nsource = "x"', '"shop"', '"shop"\nsource = "x"'];
  const original = folderOf({ "Cargo.lock": lock.map((entry) => `[[package]]\nname = ${entry}\n`).join("") });
  const [scratch, root] = [folderOf({}), folderOf({})];
  keepCompiledCrates(scratch, finished);
  reuseCompiledCrates(scratch, { root, original });
  const carried = readdirSync(join(root, "target/debug"), { recursive: true });
  expect(built.filter((path) => carried.includes(path))).toEqual([...builtOf("fast-sort"), ...builtOf("libc")]);
});
