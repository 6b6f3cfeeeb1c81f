import type { Changes } from "../../../goal/types.ts";
import { linkPackages } from "../../../run/workspace/node-packages.ts";
import type { Agent } from "../../agent.ts";
import { withoutThoughts } from "../../models/answer.ts";
import { ModelError, PromptTooLong } from "../../models/errors.ts";
import { vaultOf } from "../../models/vault.ts";
import { converseWithSkills } from "../../skills/to-model.ts";
import { readNote } from "../../tools.ts";
import { withCopyFolder } from "../in-copy.ts";
import { copyVersion } from "../working-copy.ts";
import { goalPrompt } from "./brief.ts";
import { changesIn } from "./changes-in.ts";
import { leastRoom, questionFor, roomAtFirst } from "./question.ts";
import type { PursueCard, Pursuit } from "./types.ts";
import { openVersion } from "./version.ts";

const turnsWithTools: number = 10;
const mostRequests: number = 3;

/** The model looks at a copy that holds the base, and answers with code in fences. */
export function pursueByModel(agent: Agent, card: PursueCard, base: Changes): Promise<Pursuit> {
  const { stage } = agent;
  const model = stage.models?.wukong;
  if (!model) throw new ModelError("This run needs a model or an outside agent: give --model or --agent-command.");
  return withCopyFolder(agent, async (copy) => {
    const version = openVersion(stage, base);
    await copyVersion(stage.workspace.original, copy, base);
    linkPackages(stage.workspace.root, copy);
    const inCopy = agent.on({ places: { ...stage.places, original: [copy] } });
    const previous = card.previous && (await readNote(agent, card.previous));
    const system = `${goalPrompt(card.workflow)}\n\n${goalPrompt("model")}`;

    const ask = async (room: number, requests: string[][]): Promise<Pursuit> => {
      const { question, partlyShown } = questionFor(card, version, { room, asked: requests.flat(), previous });
      const answer = await converseWithSkills(inCopy, model, { system, question, maxTurns: turnsWithTools }).catch(
        (error: unknown) => {
          if (!(error instanceof PromptTooLong) || room <= leastRoom) throw error;
        },
      );
      if (!answer) return ask(room / 4, requests);
      const log = withoutThoughts(answer.text).trim();
      const asked = [...log.matchAll(/^READ:? +`?(.+?)`?\s*$/gm)].map(([, request = ""]) => request);
      if (asked.length > 0 && !/^\s*(```|~~~)/m.test(log) && requests.length < mostRequests)
        return ask(room, [asked, ...requests]);
      const found =
        answer.ending === "answered"
          ? changesIn(vaultOf(stage).reveal(log), version, card.bounds, partlyShown)
          : { fault: "The answer was cut off. Send edits, not whole files." };
      return { changes: base, ...found, log };
    };
    return ask(roomAtFirst, []);
  });
}
