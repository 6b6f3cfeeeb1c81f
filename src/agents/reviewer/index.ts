import type { Changes } from "../../goal/types.ts";
import { count } from "../../run/words.ts";
import type { Agent } from "../agent.ts";
import { fenced } from "../models/prompt.ts";
import { vaultOf } from "../models/vault.ts";
import { inPieces, opinionOf } from "../opinion.ts";
import { type Announcement, subagent } from "../subagent.ts";
import { goalPrompt } from "../wukong/goal/brief.ts";
import { leastRoom, questionFor, roomAtFirst } from "../wukong/goal/question.ts";
import type { PursueCard } from "../wukong/goal/types.ts";
import { openVersion } from "../wukong/goal/version.ts";
import { type ConsultCard, inParallel, mostUnits, readBase } from "../wukong/model/index.ts";
import { smallerUnits } from "../wukong/model/smaller.ts";
import type { Unit } from "../wukong/model/types.ts";
import { chooseUnits } from "../wukong/model/units.ts";

/** He may write nothing, so his words come back in the announcement: by unit, Wukong's instructions. */
type Review = Announcement<undefined> & { advice: Record<string, string> };

export const reviewer = subagent("reviewer", { review, advise });

const mostCharacters: number = 1200;

async function review(card: ConsultCard, agent: Agent): Promise<Review> {
  const { goals } = card;
  const { originals, texts, steps } = await readBase(agent, card);
  for (const text of Object.values(originals)) vaultOf(agent.stage).hide(text);
  const units = chooseUnits(texts, { ...card, steps }).slice(0, mostUnits);
  const ask = ({ parts }: Unit): Promise<string> => {
    const code = parts.map(({ file, text }) => `From ${file}:\n${fenced(text)}`);
    return opinionOf(agent, "reviewer", [`Goal: ${goals.join("; ")}.`, ...code].join("\n\n"));
  };
  const answers = await inParallel(
    units.map((unit) => async (): Promise<[string, string]> => {
      const words = await inPieces(unit, (piece) => smallerUnits(piece, texts), ask);
      return [unit.id, words.join("\n").trim().slice(0, mostCharacters)];
    }),
  );
  const given = answers.filter(([, words]) => words !== "");
  return {
    status: given.length > 0 ? "done" : "nothing",
    summary: `The reviewer wrote instructions for ${given.length} of ${count(units.length, "piece")} of code.`,
    paths: undefined,
    advice: Object.fromEntries(given),
  };
}

/** Instructions for an attempt at a goal, from the code that Wukong's model would be shown. */
async function advise(
  card: PursueCard & { changes: Changes },
  agent: Agent,
): Promise<Announcement<undefined> & { advice: string }> {
  const version = openVersion(agent.stage, card.changes);
  const [words = ""] = await inPieces(
    roomAtFirst,
    (room) => (room > leastRoom ? [room / 4] : []),
    (room) => opinionOf(agent, "reviewer", questionFor(card, version, { room }).question, goalPrompt("reviewer")),
  );
  const summary = `The reviewer wrote ${words ? "" : "no "}instructions.`;
  return { status: words ? "done" : "nothing", summary, paths: undefined, advice: words.slice(0, mostCharacters) };
}
