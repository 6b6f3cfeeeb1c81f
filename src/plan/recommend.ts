import type { Flow } from "../queue/types.ts";
import { oneOfEach } from "./approval.ts";
import type { Hazard, Kind, Size } from "./types.ts";
import { hardFix } from "./vocabulary.ts";

const byKind: Record<Kind, [Flow, string]> = {
  docs: ["simple", "It changes documentation, not behaviour."],
  cosmetic: ["simple", "It changes only wording or looks."],
  batch: ["simple", "It is a low-risk batch: the same mechanical edit, however many files it is in."],
  tests: ["simple", "It changes tests, not the product."],
  fix: ["simple", "It is a small fix, which tests can judge."],
  feature: ["full", "It is a feature, which gains from a reviewer and an auditor."],
  refactor: ["full", "It is a refactor, which gains from a reviewer and an auditor."],
  optimize: ["full", "It reworks code for speed, which gains from a reviewer and an auditor."],
  unknown: ["full", "The wording does not show what kind of work this is, so it gets the middle flow."],
};

const byHazard: Record<Hazard["type"], string> = {
  security: "It bears on security",
  "core architecture": "It changes core architecture",
  irreversible: "Reverting its patch may not undo it",
};

export function recommend(text: string, kind: Kind, hazards: Hazard[], size: Size): [Flow, ...string[]] {
  if (hazards.length > 0) {
    return ["advanced", ...oneOfEach(hazards).map(({ type, evidence }) => `${byHazard[type]}: ${evidence}.`)];
  }
  const [hard] = hardFix.exec(text) ?? [];
  if (kind === "fix" && hard) return ["full", `It is a fix, but tests easily miss this kind: "${hard}".`];
  if (kind === "fix" && size.files > 2)
    return ["full", `It is a fix, but not a small one: it spans ${size.files} files.`];
  return byKind[kind];
}
