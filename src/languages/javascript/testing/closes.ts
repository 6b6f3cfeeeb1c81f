import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Gap } from "../../../explore/types.ts";
import type { Outline } from "../../probing/specimen.ts";
import { MUST_RUN } from "../../probing/specimen.ts";
import type { Arc } from "../../test-runner.ts";
import type { ProjectPath } from "../../types.ts";

/** What the project's tests reach, at the very points that the search counts. An arc here ends in such a point. */
export class Reach {
  private readonly outlines = new Map<string, Outline>();

  /** Instruments files of a copy, before any test has run in it. This works under every runner and compiler. */
  async instrument(root: string, files: ProjectPath[]): Promise<void> {
    if (files.length === 0) return;
    const [{ parse }, { instrument }] = await Promise.all([
      import("../probing/estree.ts"),
      import("../probing/instrument.ts"),
    ]);
    for (const [index, file] of files.entries()) {
      const source = readFileSync(join(root, file), "utf8").replace(/^\ufeff/, "");
      const { text, outline } = instrument(parse(file, source));
      this.outlines.set(`${file}\n${source}`, outline);
      const calling = text.replaceAll("$xy.", () => `$xy${index}.`);
      writeFileSync(join(root, file), calling.replace(/^(#!.*\n)?/, "$1// @ts-nocheck\n"));
    }
  }

  /** A gap stands for any part of a statement on its line, so all of those must have run, each branch both ways. */
  closes({ file, line, scope }: Gap, source: string, arcs: Arc[]): boolean {
    const { points = [], statements = [] } = this.outlines.get(`${file}\n${source}`) ?? {};
    const needed = [...points.entries()].filter(([, { kind }]) => MUST_RUN.has(kind));
    const there = needed.filter(([, point]) => point.line === line && statements[point.statement]?.scope === scope);
    const open = new Set(there.map(([, { statement }]) => statement));
    const reached = new Set(arcs.map(([, , point]) => point));
    return open.size > 0 && needed.every(([point, { statement }]) => !open.has(statement) || reached.has(point));
  }
}
