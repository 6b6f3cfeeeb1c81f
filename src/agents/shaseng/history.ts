import type { Findings } from "../../explore/types.ts";
import type { Sources } from "../../languages/types.ts";
import type { Agent } from "../agent.ts";
import type { BatchResult, Ruling } from "../tangseng/run.ts";
import { readNote, readNotes } from "../tools.ts";
import type { Account } from "../wukong/draft.ts";
import type { Measurements } from "./index.ts";

/** A ruling with the notes that it points to. */
export interface Round extends Ruling, Account {
  candidate: Sources;
  findings: Findings[];
}

/** All that happened to one batch. */
export interface History extends Pick<BatchResult, "batch" | "status" | "fault" | "modelFault" | "remarks"> {
  rounds: Round[];
  kept?: Round;
  /** The round that speaks for the batch: the one that was kept, else the last that was tested. */
  telling?: Round;
  learnt: Findings[];
  measurements: Measurements;
}

export async function readHistory(agent: Agent, result: BatchResult): Promise<History> {
  const rounds: Round[] = [];
  for (const ruling of await readNotes(agent, result.rulings)) {
    rounds.push({
      ...ruling,
      ...(await readNote(agent, ruling.draft.account)),
      candidate: await readNote(agent, ruling.draft.candidate),
      findings: await readNotes(agent, ruling.trial?.findings ?? []),
    });
  }
  const kept = result.kept ? rounds[result.rulings.indexOf(result.kept)] : undefined;
  return {
    batch: result.batch,
    status: result.status,
    fault: result.fault,
    modelFault: result.modelFault,
    remarks: result.remarks,
    rounds,
    kept,
    telling: kept ?? rounds.findLast((round) => round.judgement),
    learnt: await readNotes(agent, result.lesson?.findings ?? []),
    measurements: result.measurements ? await readNote(agent, result.measurements) : {},
  };
}

/** One round for each attempt: the one that was delivered, else the one that failed it, else the one that it ended on. */
export function attemptsOf(history: History): Round[] {
  const { rounds, status } = history;
  const numbers = [...new Set(rounds.map((round) => round.attempt))];
  return numbers.flatMap((number) => {
    const delivered = rounds.find((round) => round.attempt === number && isDelivered(history, round));
    if (status === "delivered" && delivered) return delivered;
    const judged = rounds.filter((round) => round.attempt === number && round.outcome !== "unchanged");
    const failed = judged.find(({ outcome }) => outcome === "rejected" || outcome === "invalid");
    return failed ?? judged.find(({ outcome }) => outcome === "kept") ?? judged[0] ?? [];
  });
}

/** Whether a round's code is delivered: as it is, or with a model's steps on top. */
export function isDelivered({ kept }: History, round: Round): boolean {
  return round === kept || (!!kept?.byModel && round.outcome === "kept" && round.attempt < kept.attempt);
}

/** From the work folder. With many batches, each has a folder named after its file. */
export function attemptFolder({ batch }: History, round: Round, isOnlyBatch: boolean): string {
  return ["attempts", ...(isOnlyBatch ? [] : batch.files), round.attempt].join("/");
}
