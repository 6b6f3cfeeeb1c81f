import type { Context } from "hono";
import type * as z from "zod";
import { UsageError } from "../run/errors.ts";
import { checked } from "../run/schemas.ts";

export async function bodyOf<Schema extends z.ZodObject>(c: Context, schema: Schema): Promise<z.output<Schema>> {
  const given: unknown = await c.req.json().catch(() => {
    throw new UsageError("The request's body is not JSON.");
  });
  return checked(schema, given, "The request");
}
