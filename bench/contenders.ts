import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "../src/languages/python/syntax/parse.ts";
import { functionsIn, textOf } from "../src/languages/syntax/walk.ts";
import { asset } from "../src/run/assets.ts";
import { python, run, xiyou } from "./tools.ts";

export type Said = "differs" | "nothing" | "error";

interface Answer {
  said: Said;
  seconds: number;
}

/** Each is given a folder that holds before.py and after.py. */
export const contenders: Record<string, (folder: string) => Answer> = { xiyou: byXiyou, crosshair, hypothesis };

const budgetSeconds: number = 10;

function byXiyou(folder: string): Answer {
  const { status, seconds } = xiyou(["verify", "before.py", "after.py"], folder);
  return { said: status === "differs" || status === "error" ? status : "nothing", seconds };
}

function crosshair(folder: string): Answer {
  const names = comparableFunctions(folder);
  const limit = String(Math.max(2, budgetSeconds / names.length));
  let [seconds, failures] = [0, 0];
  for (const name of names) {
    const settings = ["--per_condition_timeout", limit, "--exception_equivalence", "SAME_TYPE"];
    const ran = run(
      [python, "-m", "crosshair", "diffbehavior", `before.${name}`, `after.${name}`, ...settings],
      folder,
    );
    seconds += ran.seconds;
    // A crash exits 1 too.
    if (ran.code === 1 && /^Given: /m.test(ran.stdout)) return { said: "differs", seconds };
    if (ran.code !== 0) failures++;
  }
  return { said: failures > 0 && failures === names.length ? "error" : "nothing", seconds };
}

function hypothesis(folder: string): Answer {
  // For a method, the ghostwriter would hand one version's object to the other version's code.
  const names = comparableFunctions(folder).filter((name) => !name.includes("."));
  const { code, stdout, seconds } = run([python, asset("bench/ghostwrite.py"), ...names], folder, {
    PYTHONPATH: folder,
  });
  return { said: code !== 0 ? "error" : stdout.endsWith("differs\n") ? "differs" : "nothing", seconds };
}

/** The public functions and methods of both versions. Those whose text changed come first, so that a peer can stop early. */
function comparableFunctions(folder: string): string[] {
  const functionsOf = (file: string): Map<string, string> => {
    const source = parse(readFileSync(join(folder, file), "utf8"));
    return new Map(functionsIn(source.root).map(({ scope, node }) => [scope, textOf(source, node)]));
  };
  const [before, after] = [functionsOf("before.py"), functionsOf("after.py")];
  const isUnchanged = (name: string): number => Number(before.get(name) === after.get(name));
  return [...before.keys()]
    .filter((name) => after.has(name) && !/(^|\.)_/.test(name))
    .sort((a, b) => isUnchanged(a) - isUnchanged(b));
}
