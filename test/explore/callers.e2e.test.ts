import { describe, expect, it } from "vitest";
import { attacked, briefly } from "./verdicts.ts";

describe.concurrent("ways of calling that a class invites", { timeout: 60_000 }, () => {
  const exporter = (docs: string) =>
    `class Exporter:\n  "${docs}"\n  def cell(self, n: int):\n    return str(n)\n  def row(self, n: int):\n    return self.cell(n) + ";"`;
  it.each([
    ["Subclasses may override cell.", "differs"],
    ["Writes each cell.", "same"],
  ])("inlining a method of a class that says %j is %s", async (docs, verdict) => {
    expect((await attacked(exporter(docs), ["self.cell(n)", "str(n)"], { budgetMs: 1500 })).verdict).toBe(verdict);
  });

  const arrow = "export class C {\n  n = 0;\n  up = () => ++this.n;\n}";
  const bound =
    "export class C {\n  n = 0;\n  constructor() { this.up = this.up.bind(this); }\n  up() { return ++this.n; }\n}";
  it.each([
    ["an arrow that becomes a method", arrow, ["up = () => ++this.n;", "up() { return ++this.n; }"], "differs"],
    ["a binding that goes", bound, ["this.up = this.up.bind(this);", ""], "differs"],
    ["an arrow that stays", arrow, ["++this.n", "(this.n += 1)"], "same"],
  ])("judges %s", async (_, before, change, verdict) => {
    expect((await attacked(before, change, { file: "m.ts", ...briefly })).verdict).toBe(verdict);
  });
});
