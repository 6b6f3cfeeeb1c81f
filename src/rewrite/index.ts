import { setImmediate } from "node:timers/promises";
import { python } from "../languages/python/syntax/language.ts";
import type { Style } from "../languages/syntax/language.ts";
import { lineFinder, widthOf } from "../languages/syntax/lines.ts";
import { textOf } from "../languages/syntax/walk.ts";
import { languageOf } from "../languages/syntax-of.ts";
import { applyEdits, foldIn } from "./edits.ts";
import { leftovers } from "./leftovers.ts";
import { planWithin } from "./plan-within.ts";
import { rules } from "./rules/index.ts";
import type { RewriteRequest, Rewritten } from "./types.ts";

export { confinedTo, stepsFromChange, withoutSteps } from "./agent-steps.ts";
export { barredBy } from "./protected.ts";
export { rules } from "./rules/index.ts";
export { selectRules } from "./select-rules.ts";
export { applyEdits, type Style };

/** Rewrites one file. Its steps, applied in order to the request's text, give the result's text. */
export async function rewrite(request: RewriteRequest, style: Style = python.defaultStyle): Promise<Rewritten> {
  // The native trees of earlier files are freed only when the event loop turns.
  await setImmediate();
  const language = languageOf(request.file) ?? python;
  const original = language.parse(request.text);
  const [error] = original.errors;
  if (error) {
    const line = lineFinder(request.text)(error.start);
    const leftover = {
      file: request.file,
      scope: "",
      line,
      complexity: 0,
      reason: "The parser cannot read this line, so the file was left alone.",
    };
    return { text: request.text, steps: [], leftovers: [leftover] };
  }

  const settled = { ...style, lineLength: style.lineLength ?? habitualLength(request.text) };
  const chosen = rules.filter(
    ({ name, languages = ["python"] }) => request.rules.includes(name) && languages.includes(language.name),
  );
  const { source, steps } = planWithin(original, { request, language, rules: chosen, style: settled });
  const styling = steps.length > 0 ? await language.restyle(original, source, settled) : [];
  // Last first, so that each still finds its place.
  const folded = styling.toReversed().filter((edit) => foldIn(steps, edit, textOf(source, edit)));
  return { text: applyEdits(source.text, folded), steps, leftovers: leftovers(request, original, source, steps) };
}

/** 79 for a file that evidently wraps there, else black's 88. */
function habitualLength(text: string): number {
  const widths = text.split(/\r?\n/).map(widthOf);
  const [near, over] = [widths.filter((width) => width >= 70 && width <= 79), widths.filter((width) => width > 79)];
  return near.length >= 5 + 4 * over.length ? 79 : 88;
}
