import { selectRules, sortWishes } from "../../rewrite/select-rules.ts";
import { UsageError } from "../../run/errors.ts";
import type { EventLog } from "../../run/events.ts";
import type { RefactorOptions } from "../../run/options.ts";

/** The embedded rules for this run. An outside agent gets `--rules` as free text, so it is not checked. */
export function chooseRules(options: RefactorOptions, events: EventLog): string[] {
  const { rules, agentCommand, interactive, hasModel } = options;
  if (hasModel && agentCommand) throw new UsageError("Give a model or an agent command, not both.");
  if (hasModel && interactive)
    throw new UsageError("An interactive run goes through the rules' steps, so it cannot have a model.");
  if (agentCommand?.trim() === "")
    throw new UsageError("--agent-command is empty. Give a command, or leave the flag out.");
  if (agentCommand && interactive)
    throw new UsageError("--interactive goes through the rules' steps, so it cannot be used with --agent-command.");
  if (!rules?.length) {
    const message =
      "No --rules given, so using the defaults: remove duplication, improve readability, apply a fitting pattern.";
    events.emit({ type: "notice", message });
  }
  const { forRules, free } = sortWishes(rules);
  if (hasModel && free.length > 0 && forRules.length === 0) return [];
  return selectRules(agentCommand ? [] : hasModel ? forRules : rules, (message) =>
    events.emit({ type: "warning", message }),
  );
}
