/** Preloaded into a run of generated tests. It records each at once, so that a hang or an exit loses nothing. */

import { openSync, writeSync } from "node:fs";
import { basename, relative } from "node:path";
import { afterEach, beforeEach } from "node:test";
import vm from "node:vm";

interface Finished {
  name: string;
  passed?: boolean;
  error?: Error | null;
}

const journal = openSync(process.env.XIYOU_JOURNAL ?? "", "a");
const [project, suite] = [process.cwd(), basename(process.argv[1] ?? "")];
const now = performance.now.bind(performance);
const { compileFunction } = vm;
let began = 0;

vm.compileFunction = (code, parameters, options) => {
  if (options?.filename) record({ event: "executed", file: relative(project, options.filename) });
  return compileFunction(code, parameters, options);
};

beforeEach(({ name }) => {
  began = now();
  record({ event: "began", id: `${suite}::${name}` });
});

afterEach((test) => {
  const { name, passed, error } = test as Finished;
  const [outcome, message] = passed ? ["passed", ""] : ["failed", String(error?.cause ?? error)];
  record({ event: "ended", id: `${suite}::${name}`, outcome, message, arcs: [], seconds: (now() - began) / 1000 });
});

process.once("beforeExit", () => record({ event: "finished" }));

function record(event: object): void {
  writeSync(journal, `${JSON.stringify(event)}\n`);
}
