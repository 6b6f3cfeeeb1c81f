import { selectRules } from "../../rewrite/index.ts";
import { UsageError } from "../../run/errors.ts";
import type { EventLog } from "../../run/events.ts";
import type { RefactorOptions } from "../../run/options.ts";

/** The embedded rules for this run. An outside agent gets `--rules` as free text, so it is not checked. */
export function chooseRules({ rules, agentCommand, interactive }: RefactorOptions, events: EventLog): string[] {
  if (agentCommand?.trim() === "")
    throw new UsageError("--agent-command is empty. Give a command, or leave the flag out.");
  if (agentCommand && interactive)
    throw new UsageError("--interactive goes through the rules' steps, so it cannot be used with --agent-command.");
  if (!rules?.length) {
    const message =
      "No --rules given, so using the defaults: remove duplication, improve readability, apply a fitting pattern.";
    events.emit({ type: "notice", message });
  }
  return selectRules(agentCommand ? [] : rules, (message) => events.emit({ type: "warning", message }));
}
