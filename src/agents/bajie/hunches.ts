import { existsSync } from "node:fs";
import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { isSecretFile } from "../../../sandbox/secrets.ts";
import type { AttackRequest, Findings, Gap } from "../../explore/types.ts";
import { testDialectOf } from "../../languages/written/index.ts";
import { sha256 } from "../../run/files.ts";
import type { Agent } from "../agent.ts";
import { blocksIn } from "../models/answer.ts";
import { PromptTooLong } from "../models/errors.ts";
import { instructions } from "../models/prompt.ts";
import { vaultOf } from "../models/vault.ts";
import { converseWithSkills } from "../skills/to-model.ts";
import { ownPath, readNote, readOriginals, writeNote } from "../tools.ts";
import { holderOf, questionOn, type Versions } from "./question.ts";
import { withWrittenTests } from "./written-tests.ts";

/** What the model has written for one file, and which gaps it was asked about. It outlasts drafts and a resume. */
interface Memory {
  asked: string[];
  scripts: string[];
}

const mostGaps: number = 20;

/**
 * Attacks a file, asks the model for calls that reach what the search did not, and attacks again from those.
 * Where that leaves gaps, the model's tests are played. No expected value is ever the model's.
 */
export async function attackWithModel(
  agent: Agent,
  model: BaseChatModel,
  request: AttackRequest,
  attack: (scripts: string[]) => Promise<Findings>,
): Promise<Findings> {
  const { file, candidate } = request;
  const first = await attack([]);
  if (first.counterexample || first.gaps.length === 0 || isSecretFile(file)) return first;

  const name = `hunches/${sha256(file).slice(0, 16)}`;
  const path = ownPath(agent, `${name}.json`);
  const { asked = [], scripts = [] } = existsSync(path) ? await readNote<Memory>(agent, path) : {};
  const { [file]: original = "" } = await readOriginals(agent, [file]);
  const versions: Versions = { file, original, candidate: candidate[file] ?? original };
  for (const text of [original, versions.candidate]) vaultOf(agent.stage).hide(text);
  const keyOf = (gap: Gap): string => sha256(`${gap.version} ${holderOf(gap, versions)}`);
  const fresh = first.gaps.filter((gap) => gap.file === file && !asked.includes(keyOf(gap))).slice(0, mostGaps);
  const written = [...(await scriptsFor(agent, model, fresh, versions)), ...scripts];
  await writeNote<Memory>(agent, name, { asked: [...asked, ...fresh.map(keyOf)], scripts: written });
  if (written.length === 0) return first;

  // Calls that break the search must not cost what it had found without them.
  const second = await attack(written).catch(() => {
    agent.stage.signal?.throwIfAborted();
    return first;
  });
  const gains = second.counterexample || (second.inputsTried > 0 && unreached(second) < unreached(first));
  const searched = { ...(gains ? second : first), doubts: [...new Set([...first.doubts, ...second.doubts])] };
  const hasTests = written.some((block) => testDialectOf(file)?.read(block).tests.length);
  if (searched.counterexample || searched.gaps.length === 0 || !hasTests) return searched;

  const { findings, refused } = await withWrittenTests(agent.job, request, searched, written);
  const notes = refused.map((test) =>
    vaultOf(agent.stage).hide(`${file}: Bajie's test "${test.name}" was refused: it ${test.reason}.`),
  );
  return { ...findings, notes };
}

function unreached({ changed: { lines, branches } }: Findings): number {
  return lines.total - lines.reached + branches.total - branches.reached;
}

async function scriptsFor(agent: Agent, model: BaseChatModel, gaps: Gap[], versions: Versions): Promise<string[]> {
  if (gaps.length === 0) return [];
  const questions = new Set([questionOn(gaps, versions, true), questionOn(gaps.slice(0, 1), versions, false)]);
  for (const question of questions) {
    try {
      const answer = await converseWithSkills(agent, model, { system: instructions("inputs"), question });
      const blocks = blocksIn(vaultOf(agent.stage).reveal(answer.text)) ?? [];
      return blocks.slice(0, 4).map(({ code }) => code);
    } catch (error) {
      if (!(error instanceof PromptTooLong)) throw error;
    }
  }
  agent.stage.events.emit({ type: "warning", message: `${versions.file}: the code is too long for Bajie's model.` });
  return [];
}
