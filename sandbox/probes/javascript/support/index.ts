/** What the generated tests stand on. It needs nothing but Node: keep it beside them. */

import assert from "node:assert/strict";
import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { errorMessage, errorName, show, view } from "./describe.ts";
import { Loader } from "./loader.ts";
import { World } from "./world.ts";

export { shared, show } from "./describe.ts";
export { outsideJest } from "./jest.ts";
export { Fails } from "./world.ts";

interface SceneOptions {
  hidden?: string[];
  /** Environment variables that are passed on as they are. */
  variables?: string[];
}

/** Gives each test a clean world and the module under test, just imported. */
export function sceneOf(file: string, { hidden = [], variables = [] }: SceneOptions = {}) {
  const project = realpathSync(process.cwd());
  assert.ok(existsSync(file), `${file} is not in ${project}: run the tests from the project's root`);
  const loader = new Loader(project, new Map(), process.env.XIYOU_PACKAGES_IN);
  const passedOn = Object.fromEntries(variables.map((name) => [name, process.env[name]]));
  return (test: (world: World, module: unknown) => Promise<void>) => async (): Promise<void> => {
    view.hidden = new Set(hidden);
    const world = new World(loader, project, join(project, file), passedOn).open();
    try {
      await test(world, world.load());
    } finally {
      world.close();
    }
  };
}

/** What a public name looks like from outside. `Cart.add` is a method of instances, or of the class. */
export function interfaceOf(module: unknown, dotted: string): string {
  const [name = "", member] = dotted.split(".");
  const found: unknown = name === "" ? module : Object(module)[name];
  if (member === undefined) return name === "" || name in Object(module) ? show(found) : "missing";
  const { prototype = {} } = Object(found);
  return member in prototype ? "member" : member in Object(found) ? show(Object(found)[member]) : "missing";
}

/** The call must throw just this class. Returns what the error said. */
export async function throws(name: string, call: () => unknown): Promise<string> {
  try {
    await call();
  } catch (error) {
    if (errorName(error) !== name) throw error;
    return errorMessage(error);
  }
  return assert.fail(`expected ${name}, but nothing was thrown`);
}

/** `<varies>` stands for what differs from run to run. */
export function assertLike(text: string, pattern: string): void {
  const pieces = pattern.split("<varies>").map((piece) => piece.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  assert.match(text, new RegExp(`^${pieces.join(".*?")}$`, "s"));
}
