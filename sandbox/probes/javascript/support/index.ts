/** What the generated tests stand on. It needs nothing but Node: keep it beside them. */

import assert from "node:assert/strict";
import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { errorMessage, errorName, view } from "./describe.ts";
import { nodeWorlds } from "./node-host.ts";
import type { World } from "./world.ts";

export { shared, show } from "./describe.ts";
export { interfaceOf } from "./interface.ts";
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
  const newWorld = nodeWorlds({
    project,
    file: join(project, file),
    packagesIn: process.env.XIYOU_PACKAGES_IN,
    variables,
  });
  return (test: (world: World, module: unknown) => Promise<void>) => async (): Promise<void> => {
    view.hidden = new Set(hidden);
    const world = newWorld().open();
    try {
      await test(world, await world.load());
    } finally {
      world.close();
    }
  };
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
