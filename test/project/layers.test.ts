import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { parseSync } from "oxc-parser";
import { expect, test } from "vitest";

const root = join(import.meta.dirname, "../..");
const read = (file) => readFileSync(join(root, file), "utf8");

/** The rows of the first table in the manual, so that the order which it states is the one that holds. */
const layers = read("docs/architecture.md")
  .split("\n## ")[0]
  .split("\n")
  .filter((line) => line.startsWith("| `"))
  .map((row) => row.split("|")[1].match(/(?<=`)[\w./-]+(?=`)/g));

const sources = ["graphs", "reports", "sandbox", "src", "web"].flatMap((folder) =>
  readdirSync(join(root, folder), { recursive: true, encoding: "utf8" })
    .filter((file) => /\.tsx?$/.test(file))
    .map((file) => join(folder, file)),
);

/** A file that has a row of its own is not in its folder's row. */
function depthOf(file) {
  const own = layers.findIndex((paths) => paths.includes(file));
  return own >= 0 ? own : layers.findIndex((paths) => paths.some((path) => file.startsWith(path)));
}

function importsAgainstTheOrder(file, text) {
  const { staticImports, staticExports, dynamicImports } = parseSync(file, text).module;
  const requests = [
    ...staticImports
      .filter(({ entries }) => entries.length === 0 || entries.some(({ isType }) => !isType))
      .map(({ moduleRequest }) => moduleRequest.value),
    ...staticExports
      .flatMap(({ entries }) => entries)
      .flatMap(({ isType, moduleRequest }) => (moduleRequest && !isType ? [moduleRequest.value] : [])),
    ...dynamicImports.map(({ moduleRequest: { start, end } }) => text.slice(start + 1, end - 1)),
  ];
  return requests
    .filter((request) => /^\..*\.tsx?$/.test(request))
    .map((request) => join(dirname(file), request))
    .filter((target) => depthOf(target) < depthOf(file))
    .map((target) => `${file} imports ${target}`);
}

test("the architecture page places every source file, and names none that is gone", () => {
  expect(sources.filter((file) => depthOf(file) < 0)).toEqual([]);
  const named = layers.flat().filter((path) => path !== "prompts/");
  expect(named.filter((path) => !sources.some((file) => file.startsWith(path)))).toEqual([]);
});

test("no file imports a value from a layer above its own", () => {
  expect(sources.flatMap((file) => importsAgainstTheOrder(file, read(file)))).toEqual([]);
});

test.each([
  ['import { a } from "../cli/a.ts";', 1],
  ['import { type A, a } from "../cli/a.ts";', 1],
  ['import "../cli/a.ts";', 1],
  ['export { a } from "../cli/a.ts";', 1],
  ['export * from "../cli/a.ts";', 1],
  ['const é = "悟空"; await import("../cli/a.ts");', 1],
  ['import type { A } from "../cli/a.ts";', 0],
  ['export type { A } from "../cli/a.ts";', 0],
  ['import { a } from "../run/a.ts";', 0],
])("in the judge, %s counts as %i against the order", (text, count) => {
  expect(importsAgainstTheOrder("src/judge/a.ts", text)).toHaveLength(count);
});
