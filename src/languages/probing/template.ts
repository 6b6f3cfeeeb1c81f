import { remembered } from "../../run/remember.ts";
import type { Action } from "./inputs.ts";

interface Fillings {
  sources: string[];
  on: string;
  module: string;
  /** Stands for an argument that was left out. */
  missing: string;
}

/** Text and holes by turns. */
const piecesOf = remembered(({ template }: Action): string[] => template.split(/\{(module|on|args|\d)\}/));

export function fillTemplate(
  action: Action,
  { sources, on, module, missing }: Fillings,
  argumentList: () => string,
): string {
  let source = "";
  for (const [index, piece] of piecesOf(action).entries()) {
    if (index % 2 === 0) source += piece;
    else if (piece === "args") source += argumentList();
    else source += piece === "module" ? module : piece === "on" ? on : (sources[Number(piece)] ?? missing);
  }
  return source;
}
