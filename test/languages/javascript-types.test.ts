import { expect, it } from "vitest";
import { annotate, newTypeErrors, openProject } from "../../src/languages/javascript/types/index.ts";
import { isTypeChecked } from "../../src/languages/javascript/types/is-checked.ts";
import { applyEdits, rewrite, selectRules } from "../../src/rewrite/index.ts";
import { workspaceWith } from "../project/projects.ts";

const compilerOptions = { strict: true, target: "es2022", lib: ["es2022"], module: "preserve", types: [] };
const workspace = await workspaceWith({
  "base.json": JSON.stringify({ compilerOptions: { ...compilerOptions, paths: { "@/*": ["./src/*"] } } }),
  "tsconfig.json": JSON.stringify({ files: [], references: [{ path: "./tsconfig.app.json" }] }),
  "tsconfig.app.json": JSON.stringify({ extends: "./base.json", include: ["src"] }),
  "node_modules/shop/package.json": '{ "types": "main.d.ts" }',
  "node_modules/shop/main.d.ts": "export interface Cart { total: number }\nexport function cart(): Cart;\n",
  "src/globals.d.ts": "declare const RATE: number;\n",
  "src/users.ts": "export interface User { name: string }\nexport const load = (): User => ({ name: '' });\n",
  "src/m.ts": "export const size = () => 1;\nconst old: string = 2;\n",
  "src/barrel.ts": 'export * from "./m";\n',
  "src/user.ts": 'import { size } from "@/barrel";\nsize().toFixed();\n',
  "loose/a.js": "",
  "checked/jsconfig.json": JSON.stringify({ compilerOptions: { ...compilerOptions, checkJs: true } }),
  "checked/a.js": "export {};\n",
});

/** What stands between « and » is what a rewrite leaves out. Functions and tables named `new…` are the added ones. */
async function expectTyped(marked: string, file = "src/m.ts") {
  let text = marked.replace(/«[^»]*»/g, "");
  const insert = (found) => {
    text = applyEdits(
      text,
      found.map(({ at, text }) => ({ start: at, end: at, text })),
    );
    return text;
  };
  const before = text.replace(/\bnew(?=[A-Z])/g, "old");
  expect(annotate(openProject(workspace), { file, before, after: text, quote: '"', insert })).toEqual([]);
  expect(text).toBe(marked.replace(/[«»]/g, ""));
  expect(
    (await newTypeErrors(workspace, { [file]: "" }, { [file]: text })).filter((each) => each.file === file),
  ).toEqual([]);
}

it("types parameters from the call, narrowed and in the author's words", () =>
  expectTyped(`import { cart } from "shop";«
import type { Cart } from "shop";»
import { load } from "@/users";«
import type { User } from "@/users";»
type Id = string;
type Shape = { kind: "dot" } | { kind: "box"; side: number };
export function run(id: Id | null, shape: Shape, rows: Array<Id>, loose: any, limit?: number) {
  const [user, basket, rate] = [load(), cart(), RATE];
  const most = 3;
  let seen = false;
  let last: Id | null = null;
  if (id && shape.kind === "box") newShow(id, shape, rows, loose, limit);
  newGreet(user, basket, rate, most, seen, last);
}
function newShow(id«: Id», shape«: Extract<Shape, { kind: "box" }>», rows«: Array<Id>», loose«: any», limit«: number | undefined»)«: void» {
  rows.push(id.repeat(shape.side + (limit ?? loose)));
}
function newGreet(user«: User», basket«: Cart», rate«: number», most«: number», seen«: boolean», last«: Id | null»)«: void» {}
`));

it("types results as their callers need them, one helper after another", () =>
  expectTyped(`type State = "open" | "shut";
type Outcome = { state: State; notes: string[] };
export async function run(text: string): Promise<Outcome> {
  const { words, count } = newSplit(text);
  const early = await newRefuse(count);
  if (early !== undefined) return early;
  let state: State = "open";
  state = newNext(state, words);
  return newFinish(state);
}
function newSplit(text«: string»)«: { words: string[]; count: number }» {
  const words = text.split(" ");
  const count = newCount(words);
  return { words, count };
}
function newCount(words«: string[]»)«: number» {
  return words.length > 3 ? 1 : 2;
}
async function newRefuse(count«: number»)«: Promise<Outcome | undefined>» {
  if (count > 1) return { state: "shut", notes: [] };
  return undefined;
}
function newNext(state«: State», words«: string[]»)«: State» {
  if (words.length) state = "shut";
  return state;
}
function newFinish(state«: State»)«: Outcome» {
  return { state, notes: [] };
}
`));

it("carries type parameters and `this`, and types the tables that need it", () =>
  expectTyped(`const newLevels = new Map«<string | null, Level>»([["a", "low"], ["b", "high"]]);
const newMarks = new Map«<number, "x" | "o">»([[1, "x"], [2, "o"]]);
export function mark(key: number) { return newMarks.get(key) ?? "-"; }
const newSizes = new Map([["a", 1]]);
const newKinds = new Set«<unknown>»(["a"]);
type Level = "low" | "high";
export const level = (key: string | null): Level => newLevels.get(key) ?? "low";
export const size = (key: string, kind: unknown) => newKinds.has(kind) && newSizes.get(key);
export function pick<T, K extends keyof T, Unused>(rows: T[], key: K, unused: Unused) {
  const all = newEmpty«<T>»();
  return [newFirst(rows, key), all];
}
function newEmpty«<T>»()«: T[]» {
  const all: T[] = [];
  return all;
}
function newFirst«<T, K extends keyof T>»(rows«: T[]», key«: K»)«: T[K][]» {
  return rows.map((row) => row[key]);
}
export class Box<T> {
  items: T[] = [];
  add(item: T) {
    this.newPush(item);
  }
  private newPush(item«: T»)«: void» {
    this.items.push(item);
  }
}
export function count(this: Date, by: number) {
  return newShift.call(this, by);
}
function newShift(«this: Date, »by«: number»)«: number» {
  return this.getTime() + by;
}
`));

it("writes JSDoc where JavaScript is checked strictly", () =>
  expectTyped(
    `/** @param {string} text */
export const run = (text) => newSize(text);
«/**
 * @param {string} text
 */
»function newSize(text) {
  return text.length;
}
`,
    "checked/a.js",
  ));

it("names a function whose parameter has no readable type", () => {
  const fields = Array.from({ length: 12 }, (_, index) => `field${index}: 1`).join(", ");
  const before = `export function run() { const all = { ${fields} }; use(all); }\n`;
  const after = `${before}function use(all) {}\n`;
  expect(
    annotate(openProject(workspace), { file: "src/m.ts", before, after, quote: '"', insert: () => after }),
  ).toEqual(["use"]);
});

it("reports only new errors, wherever they show", async () => {
  const before = { "src/m.ts": "export const size = () => 1;\nconst old: string = 2;\n" };
  const places = async (text: string) =>
    (await newTypeErrors(workspace, before, { "src/m.ts": text })).map(({ file, line }) => `${file}:${line}`);
  expect(await places("\n\nconst renamed: string = 2;\nexport const size = () => 1;\n")).toEqual([]);
  expect(await places(`const more: string = 2;\n${before["src/m.ts"]}`)).toEqual(["src/m.ts:1"]);
  expect(await places(before["src/m.ts"].replace("1", '"1"'))).toEqual(["src/user.ts:2"]);
});

it("checks JavaScript only where the project does", () => {
  expect(isTypeChecked(workspace, "loose/a.js", "")).toBe(false);
  expect(isTypeChecked(workspace, "loose/a.js", "// @ts-check\n")).toBe(true);
  expect(isTypeChecked(workspace, "checked/a.js", "")).toBe(true);
});

it("leaves out the step that brings a type error, and keeps the others", async () => {
  const [sound, unsound] = ["b.length", 'b === "other"'].map(
    (result, index) => `export function f${index}() {\n  var b = "one";\n  return ${result};\n}\n`,
  );
  const request = { file: "src/m.ts", text: unsound + sound, rules: selectRules(undefined), excluded: [] };
  expect((await rewrite(request)).text).not.toContain("var");
  const { text, steps } = await rewrite(
    request,
    undefined,
    await workspaceWith({ "tsconfig.json": JSON.stringify({ compilerOptions }), "src/m.ts": request.text }),
  );
  expect(text).toContain('var b = "one";\n  return b === "other"');
  expect(text).toContain(sound.replace("var", "const"));
  expect(steps.reduce((sofar, { edits }) => applyEdits(sofar, edits), request.text)).toBe(text);
});

it("leaves out a default type argument, even one too long for the compiler to print whole", () =>
  expectTyped(`interface Box<Item, Extra = { ${Array.from({ length: 40 }, (_, n) => `field${n}: number`).join("; ")} }> {
  item: Item;
  extra: Extra;
}
interface Tag<Item, Name = string> { item: Item; name: Name }
export function run(boxes: Box<string>[], tags: Tag<number>[]) {
  for (const box of boxes) for (const tag of tags) newShow(box, tag);
}
function newShow(box«: Box<string>», tag«: Tag<number>»)«: void» {}
`));
