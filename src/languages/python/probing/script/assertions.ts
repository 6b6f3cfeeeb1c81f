import { checkedSteps } from "../../../probing/checked-steps.ts";
import type { Mask, Pin, Report, Script } from "../../../probing/specimen.ts";
import { quoted } from "./values.ts";

const ENDLESS_AFTER_SECONDS = 0.3;
const STRINGS = /b?'(?:[^'\\]|\\.)*'|b?"(?:[^"\\]|\\.)*"/g;

/** The script's steps, each followed by assertions on what the original did. */
export function testBody(pin: Pin, script: Script): string[] {
  const isImport = pin.scenario.at(-1)?.action.id === "check:import";
  // An import may well be slow, and is done before any deadline too.
  const lines = pin.exposes === "termination" && !isImport ? [`world.deadline(${ENDLESS_AFTER_SECONDS})`] : [];
  for (const step of checkedSteps(pin, script)) {
    const { bindings, target, source, report, masks, changes, isKept } = step;
    lines.push(
      ...bindings.map(([name, value]) => `${name} = ${value}`),
      ...call(report, masks, target, source, isKept),
      ...changes.flatMap((aspect) => aftermath(aspect, report, masks[aspect], target)),
      ...effects(step.effects, report, masks),
    );
  }
  const module = script.at(-1)?.[1];
  if (isImport && !lines.some((line) => line.startsWith("assert")))
    lines.push(`assert ${module}.__name__ in sys.modules`);
  return lines;
}

function call(
  { seen, own }: Report,
  masks: Record<string, Mask>,
  target: string | null,
  source: string,
  isKept: boolean,
): string[] {
  if (seen.raises) {
    const message = own && !masks.message ? `, ${quoted(seen.message ?? "")}` : "";
    const masked = own && masks.message ? check("caught.message", seen.message ?? "", masks.message) : [];
    return [
      `with raises(${quoted(seen.raises)}${message})${masked.length ? " as caught" : ""}:`,
      `    ${source}`,
      ...masked,
    ];
  }
  if (!target) return [source];
  if (seen.result === undefined || masks.result === "all") return [`${target} = ${source}`];
  return isKept
    ? [`${target} = ${source}`, ...isValue(target, seen.result, masks.result)]
    : isValue(source, seen.result, masks.result);
}

function aftermath(aspect: string, { seen, state }: Report, mask: Mask | undefined, target: string | null): string[] {
  const [relation, name = ""] = aspect.split(" ");
  const now = seen[aspect] ?? state?.[name] ?? "missing";
  if (relation === "after" && now === "missing") return [`assert not hasattr(${name.replace(/\.(.*)/, ', "$1"')})`];
  if (relation === "after") return isValue(name, now, mask);
  if (relation !== "shares" || mask) return [];
  return [`assert shared(${name === target ? name : `${target}, ${name}`}) == ${doubleQuoted(seen[aspect] ?? "[]")}`];
}

function effects(names: string[], { seen }: Report, masks: Record<string, Mask>): string[] {
  if (names.length === 0) return [];
  if (names.some((name) => masks[name])) {
    return [
      "effects = world.effects()",
      ...names.flatMap((name) => check(`effects.get(${quoted(name)}, "")`, seen[name] ?? "", masks[name])),
    ];
  }
  const entries = names.flatMap((name) => (seen[name] === undefined ? [] : `${quoted(name)}: ${quoted(seen[name])}`));
  return [`assert world.effects() == {${entries.join(", ")}}`];
}

function isValue(source: string, description: string, mask: Mask | undefined): string[] {
  if (mask || !isLiteral(description)) return check(`describe(${source})`, description, mask);
  const isSimple = /^[\w.]+(\(.*\))?$/s.test(source);
  if (/^(None|True|False)$/.test(description)) return [`assert ${isSimple ? source : `(${source})`} is ${description}`];
  const literal = doubleQuoted(description);
  if (source.startsWith("interface(")) return [`assert ${source} == ${literal}`];
  return [`assert_exactly(${source}, ${literal})`];
}

function doubleQuoted(source: string): string {
  return source.replace(STRINGS, (text) => (/^b?'[^"']*'$/.test(text) ? text.replaceAll("'", '"') : text));
}

function check(source: string, expected: string, mask: Mask | undefined): string[] {
  if (mask === "all") return [];
  if (mask === "order") return [`assert_words(${source}, ${quoted(expected)})`];
  return [mask ? `assert_like(${source}, ${quoted(mask.like)})` : `assert ${source} == ${quoted(expected)}`];
}

/** Whether a description is also source for the value that it describes. */
function isLiteral(description: string): boolean {
  if (/<\d+ characters, checksum \w+>$/.test(description)) return false;
  return /^(?:None|True|False|set\(\)|\d(?:e[+-])?|[\s,:.()[\]{}-])+$/.test(description.replace(STRINGS, "0"));
}
