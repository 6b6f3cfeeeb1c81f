import type { Adapter } from "../adapter.ts";
import { underminesTests } from "./inline-tests.ts";
import { lostPublicFunctions } from "./routines.ts";
import { openOtherRunner } from "./testing.ts";
import { otherToolchain } from "./toolchain.ts";
import { tripwires } from "./tripwires.ts";

/** Any language that xiyou cannot parse or probe. Its compiler reports syntax errors, through the test command. */
export const other: Adapter = {
  name: "other",
  testFrameworks: [],
  setUp({ root, files, options }) {
    const toolchain = otherToolchain(root, files, options.testCommand);
    return { other: toolchain, paths: toolchain.read };
  },
  openRunner(context) {
    if (!context.workspace.other) throw new Error("This run has no toolchain for other languages.");
    return openOtherRunner(context, context.workspace.other);
  },
  relatedTests: () => [],
  importersOf: () => new Set(),
  // Even a comment may be an order to the compiler.
  withSameTree: async (_context, before, after) => Object.keys(before).filter((file) => before[file] === after[file]),
  checkSyntax: async () => [],
  tripwires,
  objectionTo(file, before, after) {
    const [lost] = lostPublicFunctions(file, before, after);
    return underminesTests(before, after) ?? (lost && `no longer has the public function ${lost}`);
  },
};
