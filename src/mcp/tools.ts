import * as z from "zod";
import { UsageError } from "../run/errors.ts";
import { refactorOptions } from "../run/schemas.ts";
import type { Tool } from "./types.ts";
import { verifyEdit } from "./verify-edit.ts";

// A tool names each argument that it passes on, so that a new option of a run is never open to callers by default.

const path = z.string().min(1);
const paths = z.array(path).min(1).describe("Source files or folders.");

function tool<Shape extends z.ZodRawShape>(definition: Tool<Shape>): Tool<Shape> {
  return definition;
}

export const tools: Tool[] = [
  tool({
    name: "verify",
    title: "Check that an edit kept the behaviour",
    description:
      "Runs the old and new code on many inputs, and returns a call on which they differ. " +
      "After editing a file, give only `path`: it is compared with the last git commit. " +
      "To compare two files or two folders, give `before` and `after`.",
    input: {
      path: path.optional().describe("A file that has been edited since the last commit."),
      before: path.optional().describe("The original file or folder, in its place in the project."),
      after: path.optional().describe("The new version of it."),
    },
    async run({ path, before, after }, call) {
      if (path && !before && !after) return verifyEdit(path, call);
      if (path || !before || !after) throw new UsageError("Give either `path` alone, or both `before` and `after`.");
      const { verify } = await import("../../graphs/start-examination.ts");
      return verify({ ...call.options, before: call.locate(before), after: call.locate(after) }, call.hooks);
    },
  }),
  tool({
    name: "gate",
    title: "Check a whole change, as CI will",
    description:
      "Verifies every source file that changed since a git commit, with the project's tests and quality thresholds. " +
      "It follows renames and moved functions. Call it before committing a refactor.",
    input: {
      base: z.string().min(1).default("HEAD").describe("A branch or commit. HEAD checks the uncommitted changes."),
      staged: z.boolean().optional().describe("Judge the index, not the working tree."),
      accept: z
        .array(z.string().min(1))
        .optional()
        .describe("Functions whose behaviour the user asked to change. Never use it just to pass."),
    },
    async run({ base, staged, accept }, { options, hooks }) {
      const { gate } = await import("../../graphs/start-gate.ts");
      return gate({ ...options, base, staged, accept }, hooks);
    },
  }),
  tool({
    name: "pin",
    title: "Write tests for what code does today",
    description: "Writes tests that record the present behaviour of source files. Use it on code that has no tests.",
    input: { paths },
    async run({ paths }, { options, hooks, locate }) {
      const { pin } = await import("../../graphs/start-examination.ts");
      return pin({ ...options, paths: paths.map(locate) }, hooks);
    },
  }),
  tool({
    name: "refactor",
    title: "Refactor, with the behaviour checked",
    description:
      "Simplifies Python, JavaScript or TypeScript, and tests that it behaves as before. " +
      "Returns a patch, and leaves the sources as they are.",
    input: {
      paths,
      rules: refactorOptions.shape.rules.describe('Rules or goals, such as "remove duplication".'),
      only: refactorOptions.shape.only.describe("Change only these functions or Class.methods."),
    },
    async run({ paths, rules, only }, { options, rewriter, hooks, locate }) {
      const { refactor } = await import("../../graphs/start.ts");
      return refactor({ ...options, ...rewriter, paths: paths.map(locate), rules, only }, hooks);
    },
  }),
];
