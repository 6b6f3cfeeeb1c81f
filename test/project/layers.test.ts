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

/** The files that one takes values from, as it loads and later. */
function importsOf(file, text) {
  const { staticImports, staticExports, dynamicImports } = parseSync(file, text).module;
  const atOnce = [
    ...staticImports
      .filter(({ entries }) => entries.length === 0 || entries.some(({ isType }) => !isType))
      .map(({ moduleRequest }) => moduleRequest.value),
    ...staticExports
      .flatMap(({ entries }) => entries)
      .flatMap(({ isType, moduleRequest }) => (moduleRequest && !isType ? [moduleRequest.value] : [])),
  ];
  const later = dynamicImports.map(({ moduleRequest: { start, end } }) => text.slice(start + 1, end - 1));
  const own = (requests) =>
    requests.filter((each) => /^\..*\.tsx?$/.test(each)).map((each) => join(dirname(file), each));
  return { atOnce: own(atOnce), later: own(later) };
}

function importsAgainstTheOrder(file, { atOnce, later }) {
  return [...atOnce, ...later]
    .filter((target) => depthOf(target) < depthOf(file))
    .map((target) => `${file} imports ${target}`);
}

function inCycles(imports) {
  return [...imports.keys()].filter((file) => {
    const loaded = new Set(imports.get(file).atOnce);
    for (const each of loaded) for (const next of imports.get(each)?.atOnce ?? []) loaded.add(next);
    return loaded.has(file);
  });
}

const imports = new Map(sources.map((file) => [file, importsOf(file, read(file))]));

test("the architecture page places every source file, and names none that is gone", () => {
  expect(sources.filter((file) => depthOf(file) < 0)).toEqual([]);
  const named = layers.flat().filter((path) => path !== "prompts/");
  expect(named.filter((path) => !sources.some((file) => file.startsWith(path)))).toEqual([]);
});

test("no file imports a value from a layer above its own", () => {
  expect(sources.flatMap((file) => importsAgainstTheOrder(file, imports.get(file)))).toEqual([]);
});

test("no file loads itself by way of others", () => {
  expect(inCycles(imports)).toEqual([]);
  const ring = Object.entries({ a: "b", b: "c", c: "b" }).map(([file, next]) => [file, { atOnce: [next] }]);
  expect(inCycles(new Map(ring))).toEqual(["b", "c"]);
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
  expect(importsAgainstTheOrder("src/judge/a.ts", importsOf("src/judge/a.ts", text))).toHaveLength(count);
});
