import { checkScenarios } from "../../../probing/actions.ts";
import type { Scenario } from "../../../probing/inputs.ts";
import type { Member, Survey } from "../../../probing/usage/survey.ts";
import { descendants, docstringOf, isFunction, isPrivate, type Py } from "../../../probing/usage/tree.ts";
import { literal } from "./protocols.ts";

/** What is compared before any search: the import itself, then each public name's signature or value. */
export function checksOf(
  names: Member[],
  survey: Survey,
  original: Py,
  candidate: Py | undefined,
  computed: string[],
): Scenario[] {
  const dotted = names.flatMap(({ name, type, kind }) => {
    const found = kind === "class" && type ? survey.classes[type] : undefined;
    // The defaults of a dataclass's fields are in its signature.
    const fields = new Set([...computed, ...(found?.make.parameters ?? []).map((parameter) => parameter.name)]);
    const members =
      found && !found.choices
        ? found.members.filter((member) => isWorthChecking(member) && !fields.has(member.name))
        : [];
    return [name, ...members.map((member) => `${name}.${member.name}`)];
  });
  const documented = keptDocs(original, candidate).filter((name) => dotted.includes(name));
  const templates = [
    ...dotted.map((name) => `interface({module}, ${literal(name)})`),
    ...documented.map((name) => `({module}.${name}.__name__, {module}.${name}.__doc__)`),
    ...(survey.exported.length > 0
      ? [`{${survey.exported.map(literal).join(", ")}} - set(getattr({module}, "__all__", dir({module})))`]
      : []),
  ];
  return checkScenarios("world.import_again()", templates);
}

function isWorthChecking({ name, kind, line }: Member): boolean {
  const isInheritedFromElsewhere = (kind === "method" || kind === "static") && !line;
  return !name.startsWith("_") && !isInheritedFromElsewhere;
}

/** Functions that a decorator wraps in either version, and whose docstring both versions write alike. */
function keptDocs(original: Py, candidate: Py | undefined): string[] {
  const [before, after] = [original, candidate ?? original].map(functionsByName);
  return [...(before ?? [])].flatMap(([name, node]) => {
    const other = after?.get(name);
    const isWrapped = [node, other].some((version) =>
      version?.decorator_list?.some(
        (decorator) => !/property|setter|staticmethod|classmethod/.test(JSON.stringify(decorator)),
      ),
    );
    const isProperty = /property/.test(JSON.stringify([node.decorator_list, other?.decorator_list]));
    return other && isWrapped && !isProperty && docstringOf(node) === docstringOf(other) ? name : [];
  });
}

function functionsByName(tree: Py): Map<string, Py> {
  const owners = [tree, ...descendants(tree, () => false).filter(({ type }) => type === "ClassDef")];
  const named = owners.flatMap((owner) =>
    (owner.body ?? [])
      .filter(isFunction)
      .map((node): [string, Py] => [[owner.name, node.name].filter(Boolean).join("."), node]),
  );
  return new Map(named.filter(([, node]) => !isPrivate(node.name ?? "")));
}
