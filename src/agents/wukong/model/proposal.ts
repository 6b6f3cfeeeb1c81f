import { checkSyntax } from "../../../languages/across.ts";
import { adapterOf } from "../../../languages/adapter.ts";
import { encodeSource } from "../../../languages/source.ts";
import { styleOf } from "../../../languages/style-of.ts";
import { languageOf } from "../../../languages/syntax-of.ts";
import { foldAll } from "../../../rewrite/edits.ts";
import { applyEdits, habitualLength } from "../../../rewrite/index.ts";
import type { Part } from "../../../rewrite/parts/part.ts";
import { reworked } from "../../../rewrite/parts/rework.ts";
import { type Splice, splice } from "../../../rewrite/parts/splice.ts";
import type { Step } from "../../../rewrite/types.ts";
import type { Block } from "../../models/answer.ts";
import { fenced } from "../../models/prompt.ts";
import type { Brief } from "./propose.ts";
import type { Proposal, Unit } from "./types.ts";

/** Turns an answer's blocks into steps, or refuses them. */
export async function proposalFrom(brief: Brief, unit: Unit, blocks: Block[]): Promise<Proposal[]> {
  if (unit.sweep) return sweepFrom(brief, unit, blocks);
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

/** A step for each file that the answer has a block for. */
async function sweepFrom(brief: Brief, unit: Unit, blocks: Block[]): Promise<Proposal[]> {
  const { parts } = unit;
  const byFile = new Map<Part, string[]>();
  let part = new Set(parts.map(({ file }) => file)).size === 1 ? parts[0] : undefined;
  for (const { label, code } of blocks) {
    const file = fileOf(label, parts);
    // Further edits of one file often come without its path.
    part = parts.find((each) => each.file === file) ?? (/\w\.\w+\W*\w*$/.test(label) ? undefined : part);
    if (!part) return [refused(unit, "Each block must follow a line with the path of a file that you were shown.")];
    byFile.set(part, [...(byFile.get(part) ?? []), code]);
  }
  const output = [...byFile].map(([{ file }, codes]) => `${file}\n${fenced(codes.join("\n"))}`).join("\n\n");
  const proposal: Proposal = { unit, steps: [], adds: [], output };
  for (const [shown, codes] of byFile) {
    const change = reworked(shown, brief.texts[shown.file] ?? "", codes);
    if (typeof change === "string") return [refused(unit, `${shown.file}: ${change}`)];
    if (change.edits.length > 0) proposal.steps.push({ ...stepFor(unit, shown), ...change });
  }
  for (const step of proposal.steps) proposal.fault ??= await finish(brief, step);
  return proposal.steps.length > 0 ? [proposal] : [];
}

export function refused(unit: Unit, fault: string): Proposal {
  return { unit, steps: unit.parts.map((part) => stepFor(unit, part)), adds: [], fault };
}

function stepFor({ id, sweep }: Unit, { file, scope }: Part): Step {
  const what = scope ? `\`${scope}\`` : "code of the file";
  const why = `The model rewrote ${what}${sweep ? `, to ${sweep.join(", ")}` : ""}.`;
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
