import { expect, it } from "vitest";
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
