import { actionMaker, settingMaker, sharedProtocolActions } from "../../probing/actions.ts";
import { only } from "../../probing/forms.ts";
import type { Action, Parameter } from "../../probing/inputs.ts";
import { quoted } from "./spelling.ts";

export function protocolActions(type: string): Action[] {
  if (type === "frozen")
    return [actionMaker(type)("asking if it is frozen", "Object.isFrozen({on})", { role: "adjust" })];
  return sharedProtocolActions(type, {
    awaiting: "await world.wait({on})",
    iterating: "await world.take({on}, {0})",
    clearing: "({on}.clear ? {on}.clear() : {on}.splice?.(0))",
  });
}

/** Timers show only if time passes between calls, and after the last. */
export function waits(type: string): Action[] {
  return [
    ["a moment", 1],
    ["a while", 1_000_000],
  ].map(([label, milliseconds]) => ({
    id: `${type} ${label}`,
    label: `waiting ${label}`,
    template: `await world.pass(${milliseconds})`,
    parameters: [],
    on: type,
  }));
}

export function listening(type: string, events: string[]): Action[] {
  const template = [...new Set(events)].map((event) => `.on(${event}, world.callback(${event}))`).join("");
  return template ? [actionMaker(type)("listening", `void {on}${template}`, { result: "" })] : [];
}

export function settingsFor(asked: string, text: (name: string) => Parameter): Action[] {
  const [topic = "", subject = ""] = asked.split(/:(.*)/s);
  const setting = settingMaker(asked);
  const amount = (name: string): Parameter[] => [only(name, { kind: "int", weight: 1 })];
  const name = quoted(subject).replaceAll("{", "\\x7b");
  if (topic === "clock")
    return [
      setting("later", "await world.pass({0})", amount("milliseconds")),
      setting("much later", "await world.pass({0} * 1000)", amount("seconds")),
    ];
  if (topic === "random") return [setting("seeded", "world.seed({0})", amount("seed"))];
  if (topic === "env") return [setting("environment", `world.setEnv(${name}, {0})`, [text(subject.toLowerCase())])];
  return topic === "file" && /^\w[\w. -]*$/.test(subject)
    ? [setting("file", `world.file(${name}, {0})`, [text("content")])]
    : [];
}
