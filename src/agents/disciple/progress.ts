import type { Agent } from "../agent.ts";
import { faultList, saveDraft, verifyDraft } from "./draft.ts";
import { readGuide } from "./guide.ts";
import type { PhaseCard } from "./types.ts";

/** What a model has really done of its phase, whatever it says. */
export class Progress {
  hasReadGuide: boolean = false;
  text: string | undefined;
  /** Of the text as last saved. Undefined until that is verified. */
  faults: string[] | undefined;
  private wasVerified: boolean = false;

  constructor(private readonly card: PhaseCard) {}

  async readGuide(agent: Agent): Promise<string> {
    const guide = await readGuide(agent, this.card);
    this.hasReadGuide = true;
    return guide;
  }

  async save(agent: Agent, text: string): Promise<void> {
    await saveDraft(agent, this.card, text);
    [this.text, this.faults] = [text, undefined];
  }

  async verify(agent: Agent): Promise<string> {
    if (this.text === undefined) return "Nothing is saved yet.";
    this.faults = await verifyDraft(agent, this.card, this.text);
    this.wasVerified = true;
    return this.faults.length === 0 ? "No fault was found." : `Mend these, and save again:\n${faultList(this.faults)}`;
  }

  /** Empty when the phase is done. */
  get missing(): string[] {
    const { artifact } = this.card.phase;
    const unread = this.hasReadGuide ? [] : ["The guide has not been read (read_guide)."];
    if (this.text === undefined) return [...unread, `${artifact} has been neither saved nor verified.`];
    const state = this.wasVerified ? "was saved again after it was verified" : "is saved, but not verified";
    return [...unread, ...(this.faults ?? [`${artifact} ${state} (verify_artifact).`])];
  }
}
