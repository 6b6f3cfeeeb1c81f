import { expect, it } from "vitest";
import { writeSuite } from "../../src/languages/javascript/probing/suite.ts";

it("saves no test file where there is nothing to pin, since jest would fail it", () => {
  const request = { file: "a.js", framework: "jest", alias: "a", hidden: [], variables: [], isAsync: false, pins: [] };
  expect(writeSuite(request)).toEqual({ files: [], names: [] });
});
