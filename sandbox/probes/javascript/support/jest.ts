import { runInThisContext } from "node:vm";

const HANDED_OUT: unique symbol = Symbol.for("xiyou.test");

/**
 * Jest gives a test file an Object, an Array and an Error of its own, which Node's modules take for strangers.
 * This loads the file again with Node's, as the code runs in use, and returns the `test` to declare tests with.
 */
export function outsideJest(file: string, test: unknown): unknown {
  const outside = runInThisContext("globalThis");
  if (outside === globalThis) return outside[HANDED_OUT];
  outside[HANDED_OUT] = test;
  const load = outside.process.getBuiltinModule("node:module").createRequire(file);
  delete load.cache[file];
  load(file);
  const declaredAlready = (): void => {};
  return Object.assign(declaredAlready, { skip: declaredAlready });
}
