import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect, it } from "vitest";
import { grades, project, quick } from "./cli.ts";

it("runs from the packed tarball, installed elsewhere with no install script", { timeout: 300_000 }, () => {
  const { home, run, read } = project({ "package.json": "{}", "src/utils.py": grades });
  const packed = execFileSync("npm", ["pack", "--silent", "--ignore-scripts", "--pack-destination", home], {
    encoding: "utf8",
  });
  const tarball = join(home, packed.trim().split("\n").at(-1));
  const installed = run("npm", "install", "--ignore-scripts", "--prefer-offline", "--no-audit", "--no-fund", tarball);
  expect(installed.status, installed.stderr).toBe(0);

  const { status, stderr } = run(
    "npx",
    "--no",
    "--",
    "xiyou",
    "refactor",
    "src/utils.py",
    "--work-dir",
    "out",
    ...quick,
  );
  expect(status, stderr).toBe(0);
  expect(read("out/code/src/utils.py")).toContain("for number in numbers if");
  expect(read("out/report.html")).toContain("data:image/png");
});
