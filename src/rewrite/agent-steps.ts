import { diffArrays } from "diff";
import { lineFinder } from "../languages/syntax/lines.ts";
import { functionsIn } from "../languages/syntax/walk.ts";
import { languageOf } from "../languages/syntax-of.ts";
import type { ProjectPath } from "../languages/types.ts";
import { applyEdits, growth, shifted } from "./edits.ts";
import { barredBy, protectedRanges, SKIP_FILE } from "./protected.ts";
import { type Segment, segments } from "./segments.ts";
import type { Edit, Step } from "./types.ts";

/** One segment replaced, added or removed. */
interface Change extends Edit {
  old?: Segment;
  fresh?: Segment;
  /** The changes without which it would not work. */
  needs: Change[];
}

/** A change that earns a step, with all that it needs. */
interface Group {
  id: string;
  lead: Change;
  members: Set<Change>;
}

/** Splits an outside agent's rewrite into steps: each changed function, with the new names that it needs. */
export function stepsFromChange(file: ProjectPath, before: string, after: string): Step[] {
  const { changes, groups } = split(file, before, after);
  const lineOf = lineFinder(before);
  let applied = new Set<Change>();
  return groups.map(({ id, lead }, index) => {
    const now = carriedBy(groups.slice(0, index + 1), groups, changes);
    const edits: Edit[] = [];
    const touches = new Set<string>();
    let grown = 0;
    for (const change of changes) {
      if (applied.has(change)) grown += growth(change);
      else if (now.has(change)) {
        edits.push(shifted(change, grown));
        if (change.fresh?.scope) touches.add(change.fresh.scope);
      }
    }
    applied = now;
    const scope = (lead.fresh ?? lead.old)?.scope ?? "";
    const verb = lead.old && lead.fresh ? "rewrote" : lead.fresh ? "added" : "removed";
    const why = scope
      ? `The agent ${verb} \`${scope}\`.`
      : `The agent ${lead.old || lead.fresh ? "changed code outside any function" : "rewrote the file"}.`;
    return {
      id,
      file,
      rule: "agent",
      scope,
      line: lineOf(lead.old?.at ?? lead.start),
      why,
      touches: [...touches],
      edits,
    };
  });
}

/** The agent's rewrite less some of its steps, and less those that cannot work without them. */
export function withoutSteps(file: ProjectPath, before: string, after: string, droppedIds: string[]): string {
  const { changes, groups } = split(file, before, after);
  const dropped = groups.filter(({ id }) => droppedIds.includes(id));
  const kept = carriedBy(
    groups.filter(({ members }) => !dropped.some(({ lead }) => members.has(lead))),
    groups,
    changes,
  );
  return applyEdits(
    before,
    changes.filter((change) => kept.has(change)),
  );
}

/**
 * The agent's rewrite less what the user ruled out: changes to code marked `xiyou: skip`, and with `only`, all but
 * those functions and the new names and imports that they need.
 */
export function confinedTo(file: ProjectPath, before: string, after: string, only: string[] | undefined): string {
  const source = languageOf(file)?.parse(before);
  if (!source) return SKIP_FILE.test(before) ? before : after;
  const [marked, barred] = [protectedRanges(source, "", new Set()), barredBy(only, source)];
  if (!only && marked.length === 0) return after;
  const wanted = functionsIn(source.root).flatMap(({ scope }) => (barred.has(scope) ? [] : scope));
  const holders = new Set([...barred].filter((outer) => wanted.some((scope) => scope.startsWith(`${outer}.`))));
  const changes = changesBetween(file, before, after, holders);
  const keepsMarked = ({ start, end, text }: Change): boolean =>
    marked.every((range) => text.includes(before.slice(Math.max(start, range.start), Math.min(end, range.end))));
  const isWanted = ({ old }: Change): boolean => !only || (old?.scope !== undefined && !barred.has(old.scope));
  const isSupport = ({ old, fresh }: Change): boolean => !!fresh && (!old || old.key.includes("/import "));
  const isAllowed = (change: Change): boolean => keepsMarked(change) && (isWanted(change) || isSupport(change));
  const groups = changes.filter(isWanted).map((change) => [...closure(change)]);
  const kept = new Set(groups.filter((members) => members.every(isAllowed)).flat());
  return applyEdits(
    before,
    changes.filter((change) => kept.has(change)),
  );
}

/** What these groups need, and each removal of a name that they leave unused. */
function carriedBy(chosen: Group[], all: Group[], changes: Change[]): Set<Change> {
  const carried = new Set(chosen.flatMap(({ members }) => [...members]));
  const grouped = new Set(all.flatMap(({ members }) => [...members]));
  const followers = changes.filter((change) => !grouped.has(change));
  const isReady = (change: Change): boolean =>
    [...closure(change)].every((each) => carried.has(each) || !grouped.has(each));
  return new Set([...carried, ...followers.filter(isReady)]);
}

function split(file: ProjectPath, before: string, after: string): { changes: Change[]; groups: Group[] } {
  const changes = changesBetween(file, before, after);
  const groups: Group[] = [];
  const grouped = new Set<Change>();
  const rewrittenFunctions = changes.filter(({ old, fresh }) => old?.scope && fresh);
  for (const lead of [...rewrittenFunctions, ...changes]) {
    if (grouped.has(lead)) continue;
    const members = closure(lead);
    const onlyFollows =
      !lead.fresh?.scope &&
      [...members].some((each) => grouped.has(each)) &&
      [...members].every((each) => grouped.has(each) || !each.fresh);
    if (onlyFollows) continue;
    for (const member of members) grouped.add(member);
    const name = `${file}:${(lead.fresh ?? lead.old)?.scope ?? ""}:agent`;
    const count = groups.filter(({ id }) => id.startsWith(name)).length;
    groups.push({ id: count === 0 ? name : `${name}-${count + 1}`, lead, members });
  }
  return { changes, groups };
}

function closure(change: Change): Set<Change> {
  const members = new Set([change]);
  for (const member of members) for (const needed of member.needs) members.add(needed);
  return members;
}

function changesBetween(file: ProjectPath, before: string, after: string, opened?: Set<string>): Change[] {
  if (before === after) return [];
  const sources = [before, after].flatMap((text) => languageOf(file)?.parse(text) ?? []);
  if (sources.length === 0 || sources.some(({ errors }) => errors.length > 0))
    return [{ start: 0, end: before.length, text: after, needs: [] }];
  const [olds, news] = sources.map((source) => segments(source, opened)) as [Segment[], Segment[]];
  const changes: Change[] = [];
  let [oldIndex, newIndex, at] = [0, 0, 0];
  for (const { added, removed, count } of diffArrays(
    olds.map(({ key }) => key),
    news.map(({ key }) => key),
  )) {
    for (let index = 0; index < count; index++) {
      const [old, fresh] = [added ? undefined : olds[oldIndex++], removed ? undefined : news[newIndex++]];
      if (old?.text !== fresh?.text)
        changes.push({ start: at, end: old?.end ?? at, text: fresh?.text ?? "", old, fresh, needs: [] });
      at = old?.end ?? at;
    }
  }
  for (const change of changes) {
    change.needs = changes.filter(
      (other) => other !== change && (relies(change, other) || tied(change, other) || tied(other, change)),
    );
  }
  return changes;
}

/** It uses a name that the other brings, or takes away one that the other used to use. */
function relies(change: Change, other: Change): boolean {
  const brought = other.fresh?.defines.filter((name) => !other.old?.defines.includes(name)) ?? [];
  const taken = change.old?.defines.filter((name) => !change.fresh?.defines.includes(name)) ?? [];
  return brought.some((name) => change.fresh?.uses.has(name)) || taken.some((name) => other.old?.uses.has(name));
}

/** Two halves of a move; a block and its new or lost header; a changed signature and its caller. */
function tied({ old, fresh }: Change, other: Change): boolean {
  if (old && fresh)
    return (
      old.parameters !== fresh.parameters &&
      fresh.defines.some((name) => other.old?.uses.has(name) || other.fresh?.uses.has(name))
    );
  if (fresh) return other.fresh?.owner === fresh;
  return other.old?.owner === old || (!other.old && !!other.fresh?.defines.some((name) => old?.defines.includes(name)));
}
