import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import fc from "fast-check";
import iconv from "iconv-lite";
import { expect, it, onTestFinished } from "vitest";
import { makePatch } from "../../reports/index.ts";

function expectToApply(files) {
  const cwd = mkdtempSync(join(tmpdir(), "xiyou-patch-"));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  for (const { path, before } of files) {
    mkdirSync(dirname(join(cwd, path)), { recursive: true });
    writeFileSync(join(cwd, path), before);
  }
  const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: "1" };
  execFileSync("git", ["apply"], { cwd, env, input: makePatch(files), stdio: "pipe" });
  for (const { path, after } of files) expect(readFileSync(join(cwd, path)), path).toEqual(after);
}

it.each([
  ["CRLF", "utf8", "a\r\nb\r\nc\r\n", "a\r\nB\r\nc\r\n"],
  ["mixed and lone CR", "utf8", "a\rb\nc\r\n", "a\rB\nc\r\n"],
  ["a BOM", "utf8", "\ufeffa\nb\n", "\ufeffA\nb\n"],
  ["Latin-1", "latin1", "# café\x85\nx = 'ÿ'\n", "# café\x85\nx = 'é'\n"],
  ["GBK", "gbk", "# 西游記\nx = 1\n", "# 西游記\nx = '猴'\n"],
  ["no final newline", "utf8", "a\nb", "A\nb"],
  ["a final newline added", "utf8", "a\nb", "a\nb\n"],
  ["an empty original", "utf8", "", "a\n"],
  ["an empty result", "utf8", "a\n", ""],
])("applies byte for byte with %s", (_, encoding, before, after) => {
  expectToApply([{ path: "m.py", before: iconv.encode(before, encoding), after: iconv.encode(after, encoding) }]);
});

it("applies at any path", () => {
  const paths = ["my src/a b.py", "工具/订单 表.py", 'q"uo\\te.py', "tab\t.py", "a/b/a.py", "-dash.py"];
  expectToApply(paths.map((path) => ({ path, before: Buffer.from("a\n"), after: Buffer.from("b\n") })));
});

it("applies for any mix of awkward lines", () => {
  const piece = fc.constantFrom("a", "\n", "\n", "\r\n", "\r", "\xff", " ", "-- a/x", "@@", "\\", "\f");
  const bytes = fc.array(piece, { maxLength: 60, size: "max" }).map((all) => Buffer.from(all.join(""), "latin1"));
  const pairs = fc.sample(fc.tuple(bytes, bytes, bytes), { seed: 1, numRuns: 200 });
  expectToApply(
    pairs.map(([before, after, shared], index) => ({
      path: `${index}.py`,
      before: Buffer.concat([shared, before, shared]),
      after: Buffer.concat([shared, after, shared]),
    })),
  );
});

it("is empty when nothing changed", () => {
  expect(makePatch([{ path: "m.py", before: Buffer.from("a\n"), after: Buffer.from("a\n") }])).toHaveLength(0);
});
