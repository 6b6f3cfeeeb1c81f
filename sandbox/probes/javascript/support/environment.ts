import { journal, record } from "./journal.ts";
import type { Patches } from "./patches.ts";

/** Node reads these itself. */
const NOT_ASKED = /^(NODE_(?!ENV)|FORCE_COLOR|NO_COLOR|TERM|WATCH_)/;
/** The command line is set, and so varied, like a variable of this name. */
const COMMAND_LINE = "process.argv";

/** What a process is started with: its variables and its arguments. */
export class Environment {
  private variables: Record<string, string | undefined> = {};
  private argv: string[] = [];

  constructor(private readonly passedOn: Record<string, string | undefined>) {}

  reset(): void {
    this.variables = { ...this.passedOn };
    this.argv = ["node", "program"];
  }

  set(name: string, value: string): void {
    if (name === COMMAND_LINE) this.argv.splice(2, this.argv.length, ...value.split(" "));
    else this.variables[name] = value;
  }

  install(patches: Patches): void {
    const ask = (name: string | symbol): void => {
      if (typeof name === "string" && !NOT_ASKED.test(name)) journal.asked.add(`env:${name}`);
    };
    const watched: ProxyHandler<object> = {
      get: (_, name) => {
        ask(name);
        return Reflect.get(this.variables, name);
      },
      has: (_, name) => {
        ask(name);
        return name in this.variables;
      },
      set: (_, name, value) => {
        record("environment", `${String(name)}=${value}`);
        return Reflect.set(this.variables, name, String(value));
      },
      deleteProperty: (_, name) => {
        ask(name);
        if (name in this.variables) record("environment", `${String(name)} removed`);
        return Reflect.deleteProperty(this.variables, name);
      },
      ownKeys: () => Reflect.ownKeys(this.variables),
      getOwnPropertyDescriptor: (_, name) => Reflect.getOwnPropertyDescriptor(this.variables, name),
    };
    patches.set(process, "env", new Proxy({}, watched));
    patches.get(process, "argv", () => {
      ask(COMMAND_LINE);
      return this.argv;
    });
  }
}
