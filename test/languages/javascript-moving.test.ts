import { expect, it } from "vitest";
import { javascriptLayout } from "../../src/languages/javascript/layout.ts";
import { javascriptMoving } from "../../src/languages/javascript/moving.ts";

it.each([
  ['export * from "./old";\nexport * from "./home";', false],
  ['export * from "./old";', true],
  ['export * from "./old";\nexport * as home from "./home";', true],
  ['export * from "./old";\nimport { f } from "./home";', true],
  ['export * from "./old";\n// export * from "./home";', true],
  ['export { f } from "./old";\nexport * from "./home";', true],
])("with the entry %j, a name that moved is still taken from its old file: %s", (entry, isTaken) => {
  const project = { sources: ["index.ts"], has: () => true, text: () => entry };
  expect(javascriptMoving.isTakenFrom("old.ts", "f", project, "home.ts")).toBe(isTaken);
});

it.each(["", "\ufeff"])("reads a package.json that starts with %j", (start) => {
  const manifest = (fields) => start + JSON.stringify({ main: "rates.js", ...fields });
  const project = { has: () => true, text: () => manifest({}) };
  expect(javascriptMoving.isPublished("rates.js", project)).toBe(true);
  const isInert = (fields) => javascriptLayout.isInert("package.json", () => [manifest({}), manifest(fields)]);
  expect([isInert({ version: "2.0.0" }), isInert({ main: "other.js" })]).toEqual([true, false]);
});
