import type { ToolDefinition } from "@langchain/core/language_models/base";
import * as z from "zod";
import { count } from "../../run/words.ts";
import { type Agent, Refusal } from "../agent.ts";
import { refuse } from "./paths.ts";
import { vaultOf } from "./vault.ts";

/** Something that a model may call. */
export interface Tool {
  /** As a matrix lists it under `calls`. */
  name: string;
  description: string;
  schema: z.ZodType;
  /** A JSON Schema to show in place of `schema`'s, for a tool that checks its own arguments. */
  parameters?: Record<string, unknown>;
  /** Where its result is cut, in characters. */
  room?: number;
  use(agent: Agent, input: unknown): Promise<string>;
}

const mostCharacters: number = 8000;

export function tool<Input>(
  name: string,
  description: string,
  schema: z.ZodType<Input>,
  use: (agent: Agent, input: Input) => Promise<string>,
): Tool {
  return { name, description, schema, use: async (agent, input) => use(agent, schema.parse(input)) };
}

/** It is paid for in every request, so it leaves out what tells a model nothing. */
export function definitionOf({ name, description, schema, parameters: given }: Tool): ToolDefinition {
  const { $schema, ...parameters } =
    given ??
    z.toJSONSchema(schema, {
      io: "input",
      override: ({ jsonSchema }) => {
        if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      },
    });
  return { type: "function", function: { name, description, parameters } };
}

/** What a model is told of its call. A refusal or a slip is an answer too, so that it can try another way. */
export async function resultOf(agent: Agent, offered: Tool[], name: string, input: unknown): Promise<string> {
  const text = vaultOf(agent.stage).hide(await attempt(agent, offered, name, input));
  const room = offered.find((each) => each.name === name)?.room ?? mostCharacters;
  if (text.length <= room) return text;
  const start = text.slice(0, room).toWellFormed();
  return `${start}\n(Cut after ${count(start.split("\n").length, "line")}. Ask for less, or read on from a later line.)`;
}

async function attempt(agent: Agent, offered: Tool[], name: string, input: unknown): Promise<string> {
  try {
    const asked = offered.find((each) => each.name === name);
    if (asked) return await asked.use(agent, input);
    const names = offered.map((each) => each.name).join(", ") || "nothing";
    refuse(agent, `${agent.role.name}'s model may not call ${name.slice(0, 80)}. Allowed: ${names}.`);
  } catch (error) {
    agent.stage.signal?.throwIfAborted();
    if (error instanceof Refusal) return `Refused: ${error.message}`;
    if (error instanceof z.ZodError) return `The arguments are wrong:\n${z.prettifyError(error)}`;
    if (error instanceof Error && "code" in error) return `Failed: ${error.message}`;
    throw error;
  }
}
