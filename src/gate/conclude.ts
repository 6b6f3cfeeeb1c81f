import type { ProjectPath } from "../languages/types.ts";
import { count, someOf } from "../run/words.ts";
import { type Acceptance, acceptancesIn, acceptorsOf } from "./accept.ts";
import type { Evidence, Observation } from "./evidence.ts";
import type { Scope } from "./scope.ts";
import type { Survey } from "./survey.ts";
import type { Finding, GatedFile, GateRecord } from "./types.ts";

export type Conclusion = Pick<GateRecord, "status" | "summary" | "notes" | "gate">;

/** Applies the acceptances and the policy. A difference wins over a threshold, and a threshold over a doubt. */
export function conclude(survey: Survey, scope: Scope, evidence: Evidence, isCached: boolean): Conclusion {
  const { base, options, policy, spans } = survey;
  const acceptances = acceptancesIn(survey);
  const used = new Set<Acceptance>();
  const origins = new Map(evidence.files.flatMap(({ path, from }) => (from ? [[path, from]] : [])));
  const isOwn = (file: ProjectPath): boolean => scope.isOwn(file, origins.get(file));
  const isIgnored = (file: ProjectPath): boolean => scope.isIgnored(file, origins.get(file));
  const weighed = evidence.observations
    // A test that fails here may lie in any shard's folder.
    .filter(({ file, blames }) => blames || isOwn(file))
    .filter(({ file, rule, blames = [file] }) => rule !== "unverified" || !blames.every(isIgnored))
    .map((observation): Observation => {
      const acceptors = acceptorsOf(observation, acceptances);
      for (const each of acceptors) used.add(each);
      if (acceptors.length > 0)
        return { ...observation, level: "note", acceptedBy: someOf(acceptors.map(({ by }) => by)) };
      return observation.rule === "unverified" && policy.allowUnverified
        ? { ...observation, level: "note" }
        : observation;
    });
  const files = [...new Set([...survey.changed, ...evidence.files.map(({ path }) => path)])]
    .filter((path) => ![...origins.values()].includes(path) || weighed.some(({ file }) => file === path))
    .sort()
    .map((path): GatedFile => {
      const file = evidence.files.findLast((each) => each.path === path);
      if (!file || !isOwn(path) || isIgnored(path)) return { path, from: file?.from, status: "skipped" };
      return { ...file, status: statusOf(file, weighed), ...(isCached && file.changed && { isCached }) };
    });
  const findings = weighed.map(({ followsFrom, blames, ...finding }): Finding => finding);
  const notes = [
    ...acceptances
      .filter((each) => !used.has(each))
      .map(({ by }) => `${by} matches no difference that this run found.`),
    ...(options.refactorOnly && spans.length === 0 ? [`No commit since ${base.ref} starts with "refactor:".`] : []),
    ...new Set(evidence.notes.filter((note) => !findings.some(({ message }) => message === note))),
  ];
  const head = options.staged ? "index" : "working tree";
  return { ...verdict(files, findings), notes, gate: { base, head, shard: options.shard, files, findings } };
}

function statusOf({ path, status }: GatedFile, all: Observation[]): GatedFile["status"] {
  const own = all.filter(({ file, blames }) => (blames ?? [file]).includes(path));
  if (own.some((each) => isDifference(each) && !each.acceptedBy)) return "differs";
  if (own.some(({ rule, acceptedBy }) => rule === "unverified" && !acceptedBy)) return "unverified";
  return own.some(({ acceptedBy }) => acceptedBy) || status === "differs" ? "accepted" : status;
}

function isDifference({ rule }: Finding): boolean {
  return rule === "behaviour-changed" || rule === "test-failed";
}

function verdict(files: GatedFile[], findings: Finding[]): Pick<Conclusion, "status" | "summary"> {
  const errors = findings.filter(({ level }) => level === "error");
  const changes = errors.filter(({ rule }) => rule === "behaviour-changed");
  const doubts = findings.filter(({ rule, acceptedBy }) => rule === "unverified" && !acceptedBy);
  const accepted = findings.filter(({ acceptedBy }) => acceptedBy);
  const named = (some: Finding[]): string =>
    someOf([...new Set(some.map(({ scope, file }) => (scope && scope !== "(module)" ? scope : file)))]);
  const doubted: ProjectPath[] = [...new Set(doubts.map(({ file }) => file))];

  if (changes.length > 0) return { status: "differs", summary: `Behaviour changed in ${named(changes)}.` };
  const [failure] = [...errors.filter(isDifference), ...errors];
  if (failure) return { status: isDifference(failure) ? "differs" : "failed", summary: failure.message };
  if (doubts.some(({ level }) => level === "warning")) {
    return { status: "unverified", summary: `${someOf(doubted)} could not be fully checked.` };
  }
  const intended = accepted.filter(({ rule }) => rule === "behaviour-changed");
  const exceptions = [
    ...(accepted.length > 0 ? [`The change to ${named(intended.length > 0 ? intended : accepted)} is accepted.`] : []),
    ...(doubted.length > 0 ? [`${someOf(doubted)} could not be fully checked, which the policy allows.`] : []),
  ];
  if (exceptions.length > 0) return { status: "passed", summary: exceptions.join(" ") };
  const same = files.filter(({ status }) => status === "same").length;
  const idle = files.some(({ status }) => status === "skipped") ? "was left to check" : "changed";
  return {
    status: "same",
    summary:
      same > 0 ? `No difference was found in ${count(same, "changed file")}.` : `No existing source file ${idle}.`,
  };
}
