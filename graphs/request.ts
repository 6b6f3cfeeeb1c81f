import { Annotation, type LastValue } from "@langchain/langgraph";
import type * as z from "zod";
import type { Status } from "../src/run/record.ts";
import { checked, grants } from "../src/run/schemas.ts";
import type { Visit } from "./visit.ts";

/** What a graph ends with. Like all of its state, it holds paths and never code. */
export const Outcome = Annotation.Root({
  status: Annotation<Status>,
  summary: Annotation<string>,
  /** The work folder. Not called `workDir`, or a graph that loops would hand it to the next run. */
  folder: Annotation<string>,
  /** The path of result.json. */
  record: Annotation<string>,
});

/** The options that a graph takes as input. */
export function inputNames(schema: z.ZodObject): string[] {
  return Object.keys(schema.shape).filter((name) => !(name in grants));
}

export function inputChannels(schema: z.ZodObject): Record<never, LastValue<unknown>> {
  return Object.fromEntries(inputNames(schema).map((name) => [name, Annotation<unknown>]));
}

/** The options in a graph's state, over those that the graph was made with. */
export function requestIn<Schema extends z.ZodObject>(state: object, schema: Schema, visit: Visit): z.output<Schema> {
  const names = inputNames(schema);
  const given = Object.entries(state).filter(([name, value]) => names.includes(name) && value !== null);
  const stated = given.filter(([, value]) => value !== undefined);
  return checked(schema, { ...visit.presets, ...Object.fromEntries(stated) }, "The graph's input");
}
