import { checkSyntax } from "../../../languages/across.ts";
import { adapterOf } from "../../../languages/adapter.ts";
import { encodeSource } from "../../../languages/source.ts";
import { styleOf } from "../../../languages/style-of.ts";
import { languageOf } from "../../../languages/syntax-of.ts";
import { foldAll } from "../../../rewrite/edits.ts";
import { applyEdits, habitualLength } from "../../../rewrite/index.ts";
import type { Part } from "../../../rewrite/parts/part.ts";
import { type Splice, splice } from "../../../rewrite/parts/splice.ts";
import type { Step } from "../../../rewrite/types.ts";
import { fenced } from "../../models/prompt.ts";
import type { Block } from "./answer.ts";
import type { Brief } from "./propose.ts";
import type { Proposal, Unit } from "./types.ts";

/** Turns an answer's blocks into steps, or refuses them. */
export async function proposalFrom(brief: Brief, unit: Unit, blocks: Block[]): Promise<Proposal[]> {
  const { parts } = unit;
  const proposal: Proposal = { unit, steps: [], adds: [] };
  const outputs: string[] = [];
  for (const part of parts) {
    const text = brief.texts[part.file] ?? "";
    const own = parts.length === 1 ? blocks : blocks.filter(({ label }) => fileOf(label, parts) === part.file);
    if (own.length === 0) return [refused(unit, `The answer has no block after a line that names ${part.file}.`)];
    const [code, spliced] = bestFit(part, text, own);
    if (typeof spliced === "string") return [refused(unit, spliced)];
    outputs.push(`${part.file}\n${fenced(code)}`);
    if (spliced.edits.length === 0) continue;
    const helpers = spliced.adds.flatMap((key) => /^function (.*)/.exec(key)?.[1] ?? []);
    const step = { ...stepFor(unit, part), edits: spliced.edits };
    step.touches.push(...helpers);
    proposal.steps.push(step);
    proposal.adds.push(...spliced.adds.map((key) => `${part.file} ${key}`));
  }
  proposal.output = outputs.join("\n\n");
  for (const step of proposal.steps) proposal.fault ??= await finish(brief, step);
  return proposal.steps.length > 0 ? [proposal] : [];
}

export function refused(unit: Unit, fault: string): Proposal {
  return { unit, steps: unit.parts.map((part) => stepFor(unit, part)), adds: [], fault };
}

function stepFor({ id }: Unit, { file, scope }: Part): Step {
  const why = `The model rewrote ${scope ? `\`${scope}\`` : "code of the file"}.`;
  return { id: `${file}:${scope}:model-${id}`, file, rule: "model", scope, line: 1, why, touches: [scope], edits: [] };
}

/** `a.py` is also part of `data.py`. */
function fileOf(label: string, parts: Part[]): string | undefined {
  const named = parts.map(({ file }) => file).filter((file) => label.includes(file));
  return named.sort((a, b) => b.length - a.length)[0];
}

/** A talkative model quotes the old code, gives helpers a block of their own, and ends with an example. */
function bestFit(part: Part, text: string, blocks: Block[]): [code: string, Splice | string] {
  const old = part.text.replaceAll("\r\n", "\n");
  const bare = (code: string): string => code.replace(/^\s+|[ \t]+$/gm, "");
  const codes = blocks.map(({ code }) => code).filter((code) => code !== old);
  const fresh = codes.some((code) => bare(code) !== bare(old))
    ? codes.filter((code) => bare(code) !== bare(old))
    : codes;
  const [longest] = fresh.toSorted((a, b) => b.length - a.length);
  if (longest === undefined) return [old, { edits: [], adds: [] }];
  const definitions = fresh.filter((code) => /^\s*(async |export )*(def|function|import|from) /.test(code));
  const tries = part.kind === "function" ? [definitions.join("\n\n\n"), ...fresh.toReversed()] : [];
  for (const code of new Set(tries.filter(Boolean))) {
    const spliced = splice(part, text, code);
    if (typeof spliced !== "string") return [code, spliced];
  }
  return [longest, splice(part, text, longest)];
}

/** Formats the step's code as the project does. Returns what is wrong with it, if anything. */
async function finish({ agent: { job }, texts }: Brief, step: Step): Promise<string | undefined> {
  const { file } = step;
  const before = texts[file] ?? "";
  const after = applyEdits(before, step.edits);
  // Throws on a character that the file could not be saved with.
  encodeSource(file, after, new Uint8Array());
  const [error] = await checkSyntax(job, { [file]: after });
  if (error) return `A syntax error at \`${after.split("\n")[error.line - 1]?.trim()}\`: ${error.cause}.`;
  const harm = adapterOf(file).objectionTo?.(file, before, after);
  if (harm) return `${file} ${harm}.`;
  const language = languageOf(file);
  if (!language) return undefined;
  const own = await styleOf(job, file, before);
  const style = { ...own, lineLength: own.lineLength ?? habitualLength(language, before) };
  foldAll([step], after, await language.restyle(language.parse(before), language.parse(after), style));
  return undefined;
}
