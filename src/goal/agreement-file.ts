import { readFile } from "node:fs/promises";
import { posix } from "node:path";
import { usersOwn } from "../run/config-file.ts";
import { UsageError } from "../run/errors.ts";
import { refuseNewer } from "../run/formats.ts";
import { userText } from "../run/user-text.ts";
import { parseYaml } from "../run/yaml.ts";
import type { Answers } from "./clarify-terms.ts";
import type { Agreement, DevelopTerms, OptimizeTerms } from "./types.ts";

/** The answers in a YAML or JSON file, which may be the agreement.json of an earlier run. `toRoot` leads from the current folder. */
export async function readAgreementFile(path: string, toRoot: string): Promise<Answers> {
  const bytes = await readFile(path).catch(({ code }: NodeJS.ErrnoException) => {
    throw new UsageError(
      `The agreement file ${path} ${code === "ENOENT" ? "does not exist" : `cannot be read (${code})`}.`,
    );
  });
  const data = parseYaml(userText(bytes, path), path) ?? {};
  if (typeof data !== "object" || Array.isArray(data))
    throw new UsageError(`${path} must be UTF-8 text with keys and values, such as "editable: src".`);
  const { version, formatVersion, ...content } = data as Record<string, unknown>;
  refuseNewer(path, formatVersion ?? version);
  const own = "bounds" in content && "terms" in content ? fromSaved(content as Saved, toRoot) : content;
  const entries = Object.entries(own).map(([key, value]): [string, unknown] => [idOf(key), value]);
  const [grant] = entries.find(([id]) => usersOwn.test(id)) ?? [];
  if (grant)
    throw new UsageError(
      `${path} cannot set "${grant}": agents, models, interpreters and the sandbox are chosen by flags.`,
    );
  // The goal is the command's own argument.
  return Object.fromEntries(entries.filter(([id, value]) => id !== "goal" && value !== undefined));
}

/** `testCommand` and `test-command` both mean `test_command`. */
function idOf(key: string): string {
  const id = key.replace(/(?<=[a-z])(?:-(?=[a-z])|(?=[A-Z]))/g, "_").toLowerCase();
  return id.replace(/^benchmarks$/, "benchmark").replace(/behavior$/, "behaviour");
}

type Saved = Partial<Agreement<Partial<DevelopTerms & OptimizeTerms>>>;

function fromSaved({ bounds, terms }: Saved, toRoot: string): Answers {
  const { ruler, target, budget, testCommand, sameBehaviour, keep } = terms ?? {};
  const editable = [bounds?.editable ?? []]
    .flat()
    .map((glob) => String(glob).replace(/^(!?)(.*)/s, (_, not, rest) => not + posix.join(toRoot, rest)));
  const shared = {
    editable,
    mayAdd: bounds?.mayAdd,
    mayRemove: bounds?.mayRemove,
    testCommand,
    budget: budget ? `${budget}ms` : null,
  };
  return ruler
    ? { ...shared, benchmark: ruler.parts, maximize: ruler.maximize, target: target ?? null, sameBehaviour }
    : { ...shared, keep };
}
