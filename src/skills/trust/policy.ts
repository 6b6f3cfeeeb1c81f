import { join } from "node:path";
import picomatch from "picomatch";
import { parseConfigFile, type SkillPolicy } from "../../run/config-file.ts";
import { readUserText } from "../../run/user-text.ts";

/** The team's policy. It only ever takes away, so the repository may be the one to state it. */
export function readPolicy(root: string): SkillPolicy {
  return parseConfigFile(readUserText(join(root, "xiyou.yaml")), "xiyou.yaml").skills ?? {};
}

export function sourceFault({ sources }: SkillPolicy, source: string): string | undefined {
  if (!sources || sources.some((allowed) => covers(allowed, source))) return undefined;
  const list = sources.join(", ") || "nothing";
  return `The team's policy does not allow the source ${source}: skills.sources in xiyou.yaml allows ${list}.`;
}

export function approvalFault(policy: SkillPolicy, adder: string, approver: string | null): string | undefined {
  const isApprover = (person: string): boolean => person.toLowerCase() === approver?.toLowerCase();
  if (policy.separate_approver && (!approver || isApprover(adder))) {
    return `The team's policy asks for an approver other than ${adder}, who added it.`;
  }
  if (policy.approvers && !policy.approvers.some(isApprover)) {
    return `The team's policy asks for one of these approvers: ${policy.approvers.join(", ")}.`;
  }
  return approver ? undefined : "The lock file names no approver.";
}

/** By whole segments, so that ".../team" does not allow ".../team-mates". */
function covers(allowed: string, source: string): boolean {
  const segments = (text: string): string[] => text.replace(/(\.git)?(\/\*\*)?\/?$/, "").split("/");
  const actual = segments(source);
  return segments(allowed).every(
    (part, at) => part === actual[at] || (part !== "" && picomatch.isMatch(actual[at] ?? "", part, { dot: true })),
  );
}
