import { join, posix } from "node:path";
import picomatch from "picomatch";
import type { Agent } from "../../agents/agent.ts";
import type { Counterexample, Gap } from "../../explore/types.ts";
import { layoutOf } from "../../languages/layout.ts";
import { lineFinder } from "../../languages/syntax/lines.ts";
import { languageOf } from "../../languages/syntax-of.ts";
import type { ProjectPath, Sources } from "../../languages/types.ts";
import { readIfPresent } from "../../run/files.ts";
import { wordsIn } from "../../run/words.ts";
import { listFiles } from "../../run/workspace/index.ts";
import type { Changes } from "../types.ts";
import { type Definition, Definitions, definitionsIn } from "./definitions.ts";
import { mentionedByRed } from "./red-tests.ts";
import type { Place } from "./traced.ts";
import type { Impact } from "./types.ts";

/** The agreed impact, worked out from the original and the tests alone, so that no attempt can widen it. */
export interface Allowance {
  /** A `caller` may differ only because of what it runs inside the impact. */
  standingOf(difference: Counterexample): "intended" | "caller" | "forbidden";
  covers(gap: Gap): boolean;
  /** How many definitions lie inside. */
  size: number;
  /** The changes with all that is inside the impact put back. Absent if no other old code was edited. */
  otherEdits?: Changes;
  /** The files that hold what must stay. They are searched even if they did not change. */
  keptFiles: ProjectPath[];
  notes: string[];
}

export async function allowanceOf(
  { stage }: Agent,
  changes: Changes,
  impact: Impact,
  traced: Place[] = [],
): Promise<Allowance> {
  const { redTests, testFiles, writtenTests = {}, testCommand = "", keep } = impact;
  const { original } = stage.workspace;
  const textsOf = (files: ProjectPath[], over: Changes = {}): Sources =>
    Object.fromEntries(files.map((file) => [file, over[file] ?? readIfPresent(join(original, file))]));
  const isCode = (file: ProjectPath): boolean => languageOf(file) !== undefined;
  const product = (await listFiles(original)).filter(
    (file) => isCode(file) && !testFiles.includes(file) && !layoutOf(file).isTestCode(file),
  );
  const definitions = new Definitions(textsOf(product));
  const tests = textsOf(
    testFiles.filter((file) => isCode(file) || file.endsWith(".sh")),
    writtenTests,
  );
  const { names, strings } = mentionedByRed(tests, redTests);
  const isInline = /\s-[cep]\s/.test(testCommand);
  const started = wordsIn([...strings, testCommand].join(" "));
  const programs = product.filter((file) => started.has(posix.basename(file.replace(/(\/__main__)?\.\w+$/, ""))));
  const named = [...names, ...(isInline ? wordsIn(testCommand) : [])].flatMap((name) => definitions.named(name));
  const run = programs.flatMap((file) => definitions.in(file).filter(({ scope }) => !scope));
  const inside = definitions.reachedFrom([...named, ...run]);
  for (const file of new Set(traced.map(([file]) => file))) {
    const lineOf = lineFinder(definitions.sources[file] ?? "");
    // A function's first line also runs when it is defined.
    const ran = ({ scope, at, end }: Definition): boolean =>
      Boolean(scope) && traced.some(([own, line]) => own === file && line > lineOf(at) && line <= lineOf(end - 1));
    for (const definition of definitions.in(file).filter(ran)) inside.add(definition);
  }

  const called = (file: ProjectPath, name: string): Definition[] =>
    definitions
      .in(file)
      .filter(
        (each) =>
          (each.scope ? each.scope === name || name.startsWith(`${each.scope}.`) : false) ||
          (!each.scope && each.defines.includes(name.split(".").at(-1) ?? "")),
      );
  const isInside = (file: ProjectPath, name: string): boolean => {
    const own = called(file, name);
    // What the file does not define under that name, such as an inherited method or a field, goes by its last part.
    return own.length > 0 ? own.some((each) => inside.has(each)) : names.has(name.split(".").at(-1) ?? "");
  };
  const isKept = (file: ProjectPath, name: string): boolean => keep.some((entry) => keeps(entry, file, name));
  // Tests that lead to no code by any name, as through a shell, leave nothing to tell intended changes by.
  const isUnknown = inside.size === 0 && Object.keys(tests).every((file) => !isCode(file));

  return {
    standingOf({ file, name = "(module)", aspect, before, after, through }) {
      if (aspect === "importing it") return "forbidden";
      if (name === "__all__" && [...wordsIn(before)].every((word) => wordsIn(after).has(word))) return "intended";
      if (isKept(file, name)) return "forbidden";
      if (isUnknown || isInside(file, name) || (name === "(module)" && programs.includes(file))) return "intended";
      const reach = [...definitions.reachedFrom(called(file, name))];
      const leadsInside = reach.some((each) => inside.has(each) && (each.scope || named.includes(each)));
      return leadsInside || through.some((unit) => isInside(file, unit)) ? "caller" : "forbidden";
    },
    size: inside.size,
    covers: ({ file, scope }) => isInside(file, scope) || called(file, scope).length === 0,
    otherEdits: otherEditsIn(changes, definitions, inside),
    keptFiles: product.filter(
      (file) =>
        keep.some(
          (entry) => keeps(entry, file, "") || definitions.sources[file]?.includes(entry.split(/[.:]/).at(-1) ?? ""),
        ) && definitions.in(file).some(({ scope }) => scope && isKept(file, scope)),
    ),
    notes: isUnknown ? ["The tests name no code, so only what is listed under `keep` was held to its behaviour."] : [],
  };
}

/** An entry is a file or a folder, a dotted name, or both: `cart.py:total`, `cart.total`. */
function keeps(entry: string, file: ProjectPath, name: string): boolean {
  const [place = "", member] = entry.replace(/^\.\/|\(\)$|\/$/g, "").split(/::?/);
  const isHere =
    `/${file}`.endsWith(`/${place}`) ||
    file.startsWith(`${place}/`) ||
    (place !== "" && picomatch.isMatch(file, place));
  if (member !== undefined) return isHere && `.${name}.`.includes(`.${member}.`);
  return isHere || `.${file.replace(/\.\w+$/, "").replaceAll("/", ".")}.${name}.`.includes(`.${place}.`);
}

function otherEditsIn(changes: Changes, definitions: Definitions, inside: Set<Definition>): Changes | undefined {
  const rest: Changes = { ...changes };
  let hasOthers = false;
  for (const [file, text] of Object.entries(changes)) {
    if (text === null || !(file in definitions.sources)) continue;
    const [old, now] = [definitions.in(file), definitionsIn(file, text)];
    const isImport = ({ key }: Definition): boolean => key.includes("/import ");
    const restored = now.map((each) => {
      const twins = old.filter(({ key }) => key === each.key);
      const [twin] = twins;
      if (!twin || isImport(each) || twins.some((one) => one.text.trim() === each.text.trim())) return each.text;
      hasOthers ||= !inside.has(twin) && each.key !== "end";
      return inside.has(twin) ? `${twin.text.trimEnd()}\n` : each.text;
    });
    // What the old functions need, and the attempt took away.
    const lost = old.filter(
      ({ owner, defines }) =>
        !owner && defines.length > 0 && !defines.some((name) => now.some((each) => each.defines.includes(name))),
    );
    rest[file] = [
      restored.join(""),
      ...lost.filter((each) => !old.some(({ owner }) => owner?.key === each.key)).map((each) => each.text),
    ].join("\n");
  }
  return hasOthers ? rest : undefined;
}
