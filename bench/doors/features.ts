import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { asset } from "../../src/run/assets.ts";
import { outputOf } from "../tools.ts";

export const sizes = ["small", "large"] as const;
export type Size = (typeof sizes)[number];

/** One piece of work, as each interface asks for it. */
export interface Job {
  args: string[];
  /** The command's name, which is also that of its tool and its workflow. */
  name: string;
  options: Record<string, unknown>;
  agent?: string;
}

export interface Feature {
  doors: string[];
  /** False where a scripted agent can answer only one input. */
  grows: boolean;
  /** Fills an empty folder. */
  setUp(folder: string, modules: number): Job;
}

/** Short, so that the whole table takes minutes. */
const budget: string = "300ms";
const legacy: string = readFileSync(asset("bench/doors/legacy.py"), "utf8");
const tidied: string = legacy.replace("if not owed > 0:", "if owed <= 0:").replace("len(letters) == 0", "not letters");

export const features: Record<string, Feature> = {
  verify: {
    doors: ["cli", "library", "mcp", "web"],
    grows: true,
    setUp(folder, modules): Job {
      writeModules(join(folder, "before"), legacy, modules);
      writeModules(join(folder, "after"), tidied, modules);
      const options = { before: "before", after: "after", budget };
      return { name: "verify", args: ["before", "after", "--budget", budget], options };
    },
  },
  refactor: { doors: ["cli", "library", "mcp", "web", "worker"], grows: true, setUp: onSources("refactor") },
  pin: { doors: ["cli", "library", "mcp"], grows: true, setUp: onSources("pin") },
  gate: {
    doors: ["cli", "library", "mcp"],
    grows: true,
    setUp(folder, modules): Job {
      writeModules(join(folder, "src"), legacy, modules);
      const git = ["git", "-c", "user.name=bench", "-c", "user.email=bench@example.com", "-c", "commit.gpgsign=false"];
      for (const args of ["init", "add .", "commit -m base"]) outputOf([...git, ...args.split(" ")], folder);
      writeModules(join(folder, "src"), tidied, modules);
      return { name: "gate", args: ["--base", "HEAD", "--budget", budget], options: { base: "HEAD", budget } };
    },
  },
  plan: {
    doors: ["cli", "library", "web"],
    grows: true,
    setUp(folder, modules): Job {
      writeModules(join(folder, "src"), legacy, modules);
      return { name: "plan", args: ["Refactor src/"], options: { text: "Refactor src/" } };
    },
  },
  develop: {
    doors: ["cli", "library", "web", "worker"],
    grows: false,
    setUp(folder): Job {
      cpSync(asset("examples/postage"), folder, { recursive: true });
      const options = { goal: "Charge postage by weight", editable: ["postage.py"], yes: true };
      const args = [options.goal, "--editable", "postage.py", "--yes"];
      return { name: "develop", args, options, agent: "sh agent.sh" };
    },
  },
  optimize: {
    doors: ["cli", "library", "web", "worker"],
    grows: false,
    setUp(folder): Job {
      cpSync(asset("examples/tags"), folder, { recursive: true });
      const slow = readFileSync(join(folder, "tags.py"), "utf8");
      writeFileSync(join(folder, "fast.txt"), slow.replace(/found: .*/s, "return list(dict.fromkeys(tags))\n"));
      const [goal, benchmark] = ["Make unique() faster", "python3 bench.py"];
      const args = [goal, "--benchmark", benchmark, "--editable", "tags.py", "--target", "5", "--yes"];
      const options = { goal, benchmark, editable: ["tags.py"], target: 5, yes: true };
      return { name: "optimize", args, options, agent: "cp fast.txt tags.py" };
    },
  },
  "design-tests": {
    doors: ["cli", "library", "web", "worker"],
    grows: false,
    setUp(folder): Job {
      cpSync(asset("examples/gift-cards/requirements.md"), join(folder, "requirements.md"));
      const agent = `node ${JSON.stringify(asset("examples/gift-cards/agent.mjs"))}`;
      return { name: "design-tests", args: ["requirements.md"], options: { inputs: ["requirements.md"] }, agent };
    },
  },
};

function onSources(name: string): Feature["setUp"] {
  return (folder, modules) => {
    writeModules(join(folder, "src"), legacy, modules);
    return { name, args: ["src", "--budget", budget], options: { paths: ["src"], budget } };
  };
}

/** No two have the same text, so nothing that is kept by content serves twice. */
function writeModules(folder: string, text: string, modules: number): void {
  mkdirSync(folder, { recursive: true });
  for (let index = 0; index < modules; index++)
    writeFileSync(join(folder, `branch_${index}.py`), text.replace("DAILY_FINE = 15", `DAILY_FINE = ${15 + index}`));
}
