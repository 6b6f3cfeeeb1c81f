import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { projectStyle } from "../../src/languages/python/format.ts";

function styleOf(files) {
  const original = mkdtempSync(join(tmpdir(), "xiyou-style-"));
  onTestFinished(() => rmSync(original, { recursive: true }));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(original, name), text);
  return projectStyle({ workspace: { original, python: { hasBlack: false } } });
}

it.each([
  [{}, undefined, '"'],
  [{ "pyproject.toml": "\uFEFF[tool.black]\r\nline-length = 100\r\n" }, 100, '"'],
  [{ "pyproject.toml": "[tool.black]", ".flake8": "[flake8]\nmax-line-length = 120" }, 88, '"'],
  [{ "ruff.toml": 'line-length = 70\n[format]\nquote-style = "single"' }, 70, "'"],
  [{ "pyproject.toml": "not toml", "setup.cfg": "[flake8]\nmax-line-length = 120" }, 120, '"'],
])("reads the style of %j", async (files, lineLength, quote) => {
  expect(await styleOf(files)).toMatchObject({ lineLength, quote });
});

it("formats without requoting, and gives nothing for broken code", async () => {
  const { format } = await styleOf({});
  expect([await format("x=['a']\n", 88), await format("x = = 1\n", 88)]).toEqual(["x = ['a']\n", undefined]);
});
