import { changes } from "../../../languages/syntax/data-flow.ts";
import type { Binding } from "../../../languages/syntax/scopes.ts";
import type { Expression } from "../../../languages/syntax/tree.ts";
import { knownType } from "../../../languages/syntax/values.ts";
import { textOf } from "../../../languages/syntax/walk.ts";
import type { Site } from "../../rule.ts";
import type { Cut } from "../cut.ts";
import { ownerOf } from "./home.ts";

/** The type of a variable, if the function that it comes from has hints and the type is known. */
export function hintOf(variable: Binding, cut: Cut, site: Site): string | undefined {
  return unlessShadowed(variableHint(variable, cut, site), cut, site);
}

export function resultHint(cut: Cut, site: Site): string | undefined {
  return unlessShadowed(handedHint(cut, site), cut, site);
}

/** A hint in a class's body sees its members first, and a method called `list` is no type. */
function unlessShadowed(hint: string | undefined, { home }: Cut, site: Site): string | undefined {
  const names: string[] = hint?.match(/\p{ID_Continue}+/gu) ?? [];
  const isShadowed = ownerOf(home, site)?.body.statements.some((member) =>
    member.kind === "function"
      ? names.includes(member.name.name)
      : member.kind === "assign" &&
        member.targets.some((target) => target.kind === "name" && names.includes(target.name)),
  );
  return isShadowed ? undefined : hint;
}

function variableHint(variable: Binding, { home, statements }: Cut, site: Site): string | undefined {
  const { source, scopes, print } = site;
  const [birth] = variable.references;
  if (!birth || !isHinted(home, site)) return undefined;
  const parameter = home.parameters.find(({ name }) => name === birth);
  const declared: Expression | undefined =
    parameter?.annotation ?? (birth.parent?.kind === "assign" ? birth.parent.annotation : undefined);
  if (parameter?.isRest) return undefined;
  if (!declared) return print.hintFor(knownType(birth, scopes));
  const code = source.text.slice(statements[0]?.start, statements.at(-1)?.end);
  return print.hintFrom(textOf(source, declared), {
    wasEvaluated: parameter !== undefined,
    // Tests or assignments before the cut may have ruled out some of what the hint allows.
    mayBeNarrowed:
      isTested(variable, source.text.slice(birth.end, statements[0]?.start)) ||
      variable.references.filter(changes).length > 1,
    isTestedInside: isTested(variable, code),
  });
}

function handedHint(cut: Cut, site: Site): string | undefined {
  const { home, exit, outputs, suspends } = cut;
  const { print } = site;
  if (!isHinted(home, site) || suspends === "yield") return undefined;
  if (exit.form === "signal") return print.hintFor("bool");
  if (exit.form === "result") return print.resultHintOf(home);
  if (exit.form === "optional") return undefined;
  if (outputs.length === 0) return print.hintFor("none");
  const [only] = outputs;
  return only && outputs.length === 1 ? hintOf(only, cut, site) : undefined;
}

function isHinted(home: Cut["home"], { print }: Site): boolean {
  return home.parameters.some(({ annotation }) => annotation) || print.resultHintOf(home) !== undefined;
}

function isTested({ name }: Binding, code: string): boolean {
  return new RegExp(`\\b(if|not|and|or|assert|while|isinstance\\()\\s*${name}\\b(?![.[(])|\\b${name} is\\b`).test(code);
}
