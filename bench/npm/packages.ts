import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { asset } from "../../src/run/assets.ts";
import { outputOf } from "../tools.ts";

export interface Package {
  name: string;
  version: string;
  sources: string[];
  /** The file or folder that holds its suite, which no contender sees. */
  suite: string;
  /** A shell line, with node_modules/.bin on PATH. */
  test: string;
  /** Those of its development dependencies that the suite needs. */
  testTools: Record<string, string>;
}

const tape = { suite: "test", test: "tape 'test/*.js'", testTools: { tape: "5.6.3" } };
const tap = { suite: "test", test: "tap test/*.js", testTools: { tap: "1.4.1" } };
const mocha = { suite: "test", test: "mocha", testTools: { mocha: "2.5.3" } };

export const PACKAGES: Package[] = [
  { name: "jmespath", version: "0.15.0", sources: ["jmespath.js"], ...mocha },
  { name: "jsonparse", version: "1.3.1", sources: ["jsonparse.js"], ...tape },
  { name: "minimist", version: "1.2.8", sources: ["index.js"], ...tape },
  { name: "path-browserify", version: "1.0.1", sources: ["index.js"], ...tape, test: "node test" },
  {
    name: "qs",
    version: "6.5.3",
    sources: ["lib/parse.js", "lib/stringify.js", "lib/utils.js"],
    ...tape,
    test: "node test",
    testTools: { tape: "5.6.3", "iconv-lite": "0.4.24", "safer-buffer": "2.1.2" },
  },
  {
    name: "revalidator",
    version: "0.3.1",
    sources: ["lib/revalidator.js"],
    suite: "test",
    test: "vows test/*-test.js",
    testTools: { vows: "0.8.3" },
  },
  { name: "semver", version: "4.3.6", sources: ["semver.js"], ...tap },
  { name: "sprintf-js", version: "1.0.3", sources: ["src/sprintf.js"], ...mocha },
  {
    name: "strftime",
    version: "0.9.2",
    sources: ["strftime.js"],
    suite: "test.js",
    test: "TZ=America/Vancouver node test.js",
    testTools: {},
  },
  { name: "url", version: "0.11.0", sources: ["url.js"], ...mocha, suite: "test.js", test: "mocha --ui qunit test.js" },
];

/** The folder in which a package lies as it was published, with what its suite needs. */
export function fetchPackage({ name, version, testTools }: Package): string {
  return installOnce(`${name}-${version}`, testTools, (folder) => {
    const tarball = outputOf(["npm", "pack", "--silent", `${name}@${version}`], folder).trim();
    outputOf(["tar", "xzf", tarball, "--strip-components=1"], folder);
    rmSync(join(folder, tarball));
  });
}

/** A folder among this project's caches, which `fill` starts and which then gets these packages. */
export function installOnce(name: string, tools: Record<string, string>, fill?: (folder: string) => void): string {
  const folder = asset("node_modules/.cache/bench-npm", name);
  const [manifest, stamp] = [join(folder, "package.json"), join(folder, "node_modules/installed.json")];
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === JSON.stringify(tools)) return folder;
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(join(folder, "node_modules"), { recursive: true });
  writeFileSync(manifest, "{}");
  fill?.(folder);
  // Unless the type is spelt out, Biome takes a script for a module and removes its "use strict".
  const changes = { type: "commonjs", devDependencies: tools };
  writeFileSync(manifest, JSON.stringify({ ...JSON.parse(readFileSync(manifest, "utf8")), ...changes }, null, 2));
  outputOf(["npm", "install", "--include=dev", "--ignore-scripts", "--no-package-lock", "--no-audit"], folder);
  writeFileSync(stamp, JSON.stringify(tools));
  return folder;
}
