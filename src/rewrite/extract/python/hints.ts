import { changes } from "../../../languages/syntax/data-flow.ts";
import type { Binding } from "../../../languages/syntax/scopes.ts";
import type { Expression, FunctionNode, Source } from "../../../languages/syntax/tree.ts";
import { knownType } from "../../../languages/syntax/values.ts";
import { functionsIn, textOf } from "../../../languages/syntax/walk.ts";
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

/** Whether code that had hints throughout has gained no function that lacks one. */
export function keepsHints(before: Source, after: Source): boolean {
  const hints = (source: Source): boolean[][] => functionsIn(source.root).map(({ node }) => hintsOn(node, source));
  const lacking = (all: boolean[][]): number => all.filter((each) => each.includes(false)).length;
  const old = hints(before);
  return !old.every((each) => each.includes(true)) || lacking(hints(after)) <= lacking(old);
}

/** For each parameter but the receiver, and for the result, whether it has a hint. */
function hintsOn({ parameters, body }: FunctionNode, source: Source): boolean[] {
  const own = parameters.filter(({ name }, index) => index > 0 || !/^(self|cls)$/.test(name.name));
  return [...own.map(({ annotation }) => annotation !== undefined), /\)\s*->/.test(textOf(source, body.header))];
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
    wasEvaluated: parameter !== undefined || hasLazyHints(site),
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
  const hints = outputs.map((output) => hintOf(output, cut, site));
  if (hints.length === 1) return hints[0];
  // Before Python 3.9, `tuple[...]` fails if it is evaluated.
  return hasLazyHints(site) && hints.every(Boolean) ? `tuple[${hints.join(", ")}]` : undefined;
}

/** No hint in such a file is evaluated. */
function hasLazyHints({ file }: Site): boolean {
  return file.source.root.statements.some(
    (each) =>
      each.kind === "import" &&
      each.modules.some(({ module, names }) => module === "__future__" && names.includes("annotations")),
  );
}

function isHinted(home: Cut["home"], { print }: Site): boolean {
  return home.parameters.some(({ annotation }) => annotation) || print.resultHintOf(home) !== undefined;
}

function isTested({ name }: Binding, code: string): boolean {
  return new RegExp(`\\b(if|not|and|or|assert|while|isinstance\\()\\s*${name}\\b(?![.[(])|\\b${name} is\\b`).test(code);
}
