/** Preloaded into every Node process of a test run. It records each event at once, so that a hang or an exit loses nothing. */

import { isMainThread } from "node:worker_threads";
import { watchNodeTests, watchScript } from "./journal/node.ts";
import { traceReach } from "./journal/reach.ts";
import { reporters } from "./journal/reporters.ts";
import { witnessScripts } from "./journal/witness.ts";

// `node --test` only starts the processes that hold the tests.
if (!process.execArgv.includes("--test")) {
  witnessScripts();
  traceReach();
  Reflect.set(globalThis, Symbol.for("xiyou.reporters"), reporters);
  if (isMainThread && process.env.XIYOU_RUNNER === "node:test") watchNodeTests();
  if (isMainThread && process.env.XIYOU_RUNNER === "script") watchScript();
  // What a test starts in turn holds no tests.
  delete process.env.XIYOU_RUNNER;
}
