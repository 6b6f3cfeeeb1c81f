import { WorkFolder } from "../run/work-folder.ts";
import type { PhaseRecord } from "../skills/types.ts";
import { entriesCalled, loadLedger, phaseRecords, saveLedger } from "./ledger.ts";

/** Where each phase of a run stands. It takes no lock, so it can watch a run at work. */
export function phasesOf(workDir: string): PhaseRecord[] {
  return phaseRecords(loadLedger(workDir));
}

/** Takes back the completion of a phase or group. Its versions stay, and the phases after it are stale. */
export function reopenPhase(workDir: string, name: string): PhaseRecord[] {
  const work = new WorkFolder(workDir);
  // Taking the lock would leave a trace in a folder that holds no run.
  loadLedger(workDir);
  work.open();
  try {
    const ledger = loadLedger(workDir);
    for (const entry of entriesCalled(ledger, name).filter(({ hash }) => hash))
      Object.assign(entry, { isReopened: true, status: "waiting", summary: "Reopened." });
    saveLedger(workDir, ledger);
    return phaseRecords(ledger);
  } finally {
    work.close();
  }
}
