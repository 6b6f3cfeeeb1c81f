import { commentsAbove } from "../../languages/syntax/passage.ts";
import type { Block, Statement } from "../../languages/syntax/tree.ts";
import type { Cut } from "../extract/cut.ts";
import { type Naming, nameFor } from "../extract/naming/index.ts";
import type { Site } from "../rule.ts";
import type { Merger } from "./merger.ts";

/** `handle_dict` tells where one caller uses the code, and not what it does for all. */
const SAYS_TOO_LITTLE = /^[_#]?handle(?!.*([eE]rror|[fF]ailure))|_(to|of|for|in|by|from)$|[a-z](To|Of|For|In|By|From)$/;

/** A name that is true of every copy: each of them suggests it, or a comment gives it to code that does not vary. */
export function sharedName({ cuts, variations }: Merger, site: Site): Naming | undefined {
  const ideas = cuts.map((cut) => namings(cut, site));
  return ideas
    .flat()
    .filter(({ name }) => !SAYS_TOO_LITTLE.test(name))
    .filter(
      ({ name, confidence }) =>
        (confidence === 1 && variations === 0) || ideas.every((own) => own.some((idea) => idea.name === name)),
    )
    .sort((one, other) => other.confidence - one.confidence)[0];
}

/** From the copy in its place, and from the copy alone. */
function namings(cut: Cut, site: Site): Naming[] {
  const first = cut.statements[0] as Statement;
  const block = first.parent as Block;
  const crossings = cut.statements.slice(0, -1).filter((statement) => isParagraphEnd(statement, site)).length;
  const inPlace = {
    block,
    heading: commentsAbove(site.source, first),
    endsAtEdge: isParagraphEnd(cut.statements.at(-1) as Statement, site),
    crossings,
  };
  const alone = { ...inPlace, heading: [], block: { ...block, parent: undefined } };
  // `size = handle_error(...)` says nothing of what comes back.
  const regions =
    cut.exit.form === "result" || cut.outputs.length > 0 ? [{ ...inPlace, block: alone.block }] : [inPlace, alone];
  return regions.flatMap((region) => nameFor(cut, region, site) ?? []);
}

export function isParagraphEnd(last: Statement, { source }: Site): boolean {
  const all = (last.parent as Block).statements;
  const next = all[all.indexOf(last) + 1];
  return !next || source.text.slice(last.end, next.start).split("\n").length > 2;
}
