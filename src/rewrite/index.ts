import { setImmediate } from "node:timers/promises";
import { isTypeChecked } from "../languages/javascript/types/is-checked.ts";
import { python } from "../languages/python/syntax/language.ts";
import type { Language, Style } from "../languages/syntax/language.ts";
import { lineFinder, widthOf } from "../languages/syntax/lines.ts";
import { languageOf } from "../languages/syntax-of.ts";
import type { Workspace } from "../languages/types.ts";
import { applyEdits, foldAll } from "./edits.ts";
import { leftovers } from "./leftovers.ts";
import { planWithin } from "./plan-within.ts";
import { rulesIn } from "./select-rules.ts";
import { typeChecked } from "./type-checked.ts";
import type { RewriteRequest, Rewritten } from "./types.ts";
import type { Plan } from "./without-faults.ts";

export { confinedTo, stepsFromChange, withoutSteps } from "./agent-steps.ts";
export { barredBy } from "./protected.ts";
export { rules } from "./rules/index.ts";
export { selectRules } from "./select-rules.ts";
export { applyEdits };

/**
 * Rewrites one file. Its steps, applied in order to the request's text, give the result's text.
 * Types are added and checked only with the `workspace` that the file belongs to.
 */
export async function rewrite(
  request: RewriteRequest,
  projectStyle?: Style,
  workspace?: Workspace,
): Promise<Rewritten> {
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

  const own = projectStyle ?? language.defaultStyle;
  const style = { ...own, lineLength: own.lineLength ?? habitualLength(language, request.text) };
  const chosen = rulesIn(request.rules, [language.name]);
  const plan = (terms: RewriteRequest): Plan =>
    planWithin(original, { request: terms, language, rules: chosen, style });
  let planned = plan(request);
  if (workspace && planned.steps.length > 0 && isTypeChecked(workspace, request.file, request.text)) {
    const { withTypes } = await import("./typed.ts");
    planned = await withTypes(planned, { workspace, request, language, quote: style.quote, plan });
  }
  if (style.typeFaults) planned = await typeChecked(original, planned, { request, plan }, style.typeFaults);
  const { source, steps } = planned;
  const styling = steps.length > 0 ? await language.restyle(original, source, style) : [];
  return { text: foldAll(steps, source.text, styling), steps, leftovers: leftovers(request, original, source, steps) };
}

/** For Python, 79 in a file that evidently wraps there, else black's 88. Otherwise the first common limit that the file keeps. */
export function habitualLength({ name }: Language, text: string): number {
  const widths = text.split(/\r?\n/).map(widthOf);
  const over = (limit: number): number => widths.filter((width) => width > limit).length;
  if (name === "python") return over(69) - over(79) >= 5 + 4 * over(79) ? 79 : 88;
  return [80, 100].find((limit) => over(limit) <= widths.length / 50) ?? 120;
}
