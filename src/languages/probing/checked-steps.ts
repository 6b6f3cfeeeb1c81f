import type { Mask, Pin, Report, Script } from "./specimen.ts";

const LONG = 80;
const ABOUT_THE_CALL = /^(result|raises|message|termination)$/;
const CHANGE = /^(after|shares) /;

/** A step of a saved test, with what is to be asserted about it. */
export interface CheckedStep {
  bindings: Script[number][0];
  target: string | null;
  source: string;
  report: Report;
  masks: Record<string, Mask>;
  /** The aspects that are about what became of a variable. */
  changes: string[];
  /** Those that are about the world. */
  effects: string[];
  /** Whether the result needs a variable. */
  isKept: boolean;
}

export function checkedSteps(pin: Pin, script: Script): CheckedStep[] {
  return script.flatMap(([bindings, target, source], index) => {
    const report = pin.reports[index];
    if (!report) return [];
    const isLast = index === script.length - 1;
    const exposed = isLast ? pin.exposes : undefined;
    const aspects = [...new Set([...Object.keys(report.seen), ...(exposed ? [exposed] : [])])];
    // A later step needs this result if it uses it, changes it, or shares a part with it.
    const laterAspects = [...pin.reports.slice(index + 1).flatMap(({ seen }) => Object.keys(seen)), pin.exposes ?? ""];
    const later = JSON.stringify([script.slice(index + 1), laterAspects.filter((aspect) => CHANGE.test(aspect))]);
    const isKept =
      new RegExp(`(?<![\\w.])${target}(?!\\w)`).test(later.replaceAll("...", " ")) ||
      aspects.some((aspect) => aspect.startsWith("shares "));
    // A long description of an object that is only a means to an end would bury the point of the test.
    const isMeans = isKept && !isLast && (report.seen.result?.length ?? 0) > LONG;
    const masks: CheckedStep["masks"] = { ...pin.masks[index], ...(isMeans && { result: "all" }) };
    const changes = aspects.filter((aspect) => CHANGE.test(aspect));
    const isSetting = pin.scenario[index]?.action.role === "setting";
    const effects =
      isSetting && !exposed ? [] : aspects.filter((aspect) => !CHANGE.test(aspect) && !ABOUT_THE_CALL.test(aspect));
    return { bindings, target, source, report, masks, changes, effects, isKept };
  });
}
