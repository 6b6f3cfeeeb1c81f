import { actionMaker, settingMaker, sharedProtocolActions } from "../../../probing/actions.ts";
import { oneOf, only, positional } from "../../../probing/forms.ts";
import type { Action, Parameter, Value } from "../../../probing/inputs.ts";
import { Slot } from "../../../probing/slots.ts";
import type { Shapes } from "../../../probing/usage/shapes.ts";
import { quoted } from "../script/values.ts";

/** What a caller does with a result of the language's own types. */
export function protocolActions(type: string, shapes: Shapes): Action[] {
  const action = actionMaker(type);
  const shared = sharedProtocolActions(type, {
    awaiting: "world.wait({on})",
    iterating: "world.take({on}, {0})",
    clearing: "{on}.clear()",
  });
  switch (type) {
    case "generator":
      return [...shared, action("closing", "{on}.close()", { role: "adjust" })];
    case "context":
      return [
        action("entering", "world.enter({on})", { result: "entered", role: "open" }),
        action("leaving", "world.leave({args})", {
          result: "swallowed",
          role: "close",
          parameters: [{ ...only("raising", oneOf(shapes.failures)), optional: true, passed: "either" }],
        }),
      ];
    default:
      return shared;
  }
}

/** The actions that vary what the code asked of its surroundings. */
export function settingsFor(asked: string, shapes: Shapes, fragments: string[]): Action[] {
  const [topic = "", subject = ""] = asked.split(/:(.*)/s);
  const setting = settingMaker(asked);
  const text = (name: string, extra: string[]): Parameter => {
    const shape = shapes.of(new Slot().use("is text"), name);
    return positional({
      ...shape,
      fragments: extra,
      constants: fragments.map((atom): Value => ({ kind: "text", atom })),
    });
  };
  switch (topic) {
    case "clock":
      return [
        setting("later", "world.advance_clock({0})", [only("seconds", { kind: "int", weight: 1 })]),
        setting("ticking", "world.tick_on_each_read()"),
      ];
    case "random":
      return [setting("seeded", "world.seed({0})", [only("seed", { kind: "int", weight: 1 })])];
    case "stdin":
      return [setting("typing", "world.type_in({0})", [text("lines", ["\n"])])];
    case "env":
      return /^[^=\0]+$/.test(subject)
        ? [setting("environment", `world.set_env(${literal(subject)}, {0})`, [text(subject.toLowerCase(), [])])]
        : [];
    case "file":
      return /^[\w. -]+(\/[\w. -]+)*$/.test(subject)
        ? [setting("file", `world.file(${literal(subject)}, {0})`, [text("content", ["\n"])])]
        : [];
    default:
      return [];
  }
}

/** Text for a template, in which braces would be taken for holes. */
export function literal(text: string): string {
  return quoted(text).replaceAll("{", "\\x7b");
}
