import type { Action } from "./inputs.ts";

export interface Fillings {
  sources: string[];
  on: string;
  module: string;
  /** Stands for an argument that was left out. */
  missing: string;
}

const templates = new WeakMap<Action, string[]>();

export function fillTemplate(
  action: Action,
  { sources, on, module, missing }: Fillings,
  argumentList: () => string,
): string {
  // Text and holes by turns.
  const pieces = templates.get(action) ?? action.template.split(/\{(module|on|args|\d)\}/);
  templates.set(action, pieces);
  let source = "";
  for (const [index, piece] of pieces.entries()) {
    if (index % 2 === 0) source += piece;
    else if (piece === "args") source += argumentList();
    else source += piece === "module" ? module : piece === "on" ? on : (sources[Number(piece)] ?? missing);
  }
  return source;
}
