import type { Sources } from "../../../languages/types.ts";
import { halvesOf } from "../../../rewrite/parts/part.ts";
import { narrowed } from "./sweep.ts";
import type { Unit } from "./types.ts";

/** What to ask in the place of a unit that is too long for the model. None when nothing smaller is left. */
export function smallerUnits(unit: Unit, texts: Sources): Unit[] {
  const { id, parts } = unit;
  // Half a move is a broken program, so a sweep can only show less.
  if (unit.sweep) {
    const less = narrowed(unit, texts);
    return less.parts.every((part) => parts.includes(part)) ? [] : [less];
  }
  const smaller = parts.length > 1 ? parts : parts.flatMap((part) => halvesOf(part, texts[part.file] ?? ""));
  return smaller.map((part, index) => ({ ...unit, id: `${id}.${index + 1}`, parts: [part] }));
}
