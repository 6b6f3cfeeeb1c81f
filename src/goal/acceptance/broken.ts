import { posix } from "node:path";
import { explainRefusal } from "../../../sandbox/refusal.ts";
import { gist } from "../../judge/results.ts";
import { manifestIn } from "../../languages/javascript/testing/packages.ts";
import type { JobContext, ProjectPath } from "../../languages/types.ts";
import { readerOf } from "./measuring-files.ts";

interface Surroundings {
  job: JobContext;
  files: ProjectPath[];
  measuring: ProjectPath[];
  output: string;
  /** A module that it names is yet to be written. */
  goal?: string;
}

const DECLARES_PACKAGES: RegExp = /(^|\/)(requirements[^/]*\.txt|pyproject\.toml|setup\.(py|cfg)|Pipfile)$/;
const WELL_KNOWN: RegExp =
  /^(_?pytest\w*|nose2?|hypothesis|mock|freezegun|numpy|pandas|scipy|requests|httpx|yaml|flask|django|fastapi|pydantic|sqlalchemy|torch|sklearn|matplotlib|PIL|bs4|dateutil|pytz|click|boto3|redis|lxml)$/;
const NO_SUCH_NAME: RegExp = /does not provide an export|Named export .* not found/;

/** Why a failure says nothing about the code, if it does not. */
export function faultOfEnvironment(id: string, message: string, around: Surroundings): string | undefined {
  const program = /^(?:\S*sh|make): (?:(?:line )?\d+: )?(\S+): (?:command )?not found/m.exec(message)?.[1];
  if (program && !around.goal?.includes(posix.basename(program))) return `The command ${program} was not found.`;
  const script =
    /can't open file '([^']+)'|cannot open (\S+): No such|Missing script: (\S+)|Could not find '(.+)'/.exec(message);
  const absent = script?.slice(1).find(Boolean);
  if (absent && !around.goal?.includes(posix.basename(absent)))
    return `The test command names ${absent}, which does not exist.`;
  const missing = missingPackage(message, around);
  if (missing) return `The package ${missing} is not installed.`;
  const fixture = /fixture '(\w+)' not found/.exec(message)?.[1];
  if (fixture) return `${id} needs the fixture ${fixture}, which nothing provides.`;
  // The error of an ES module names no place, which only Node's own output does.
  const isPlaceless = /^SyntaxError: .*$/.test(message);
  const unparsed = unparsedTest(isPlaceless ? around.output : message, around.measuring);
  if (unparsed) return `${unparsed} has a syntax error: ${gist(message)}`;
  return explainRefusal(message, around.job.sandbox);
}

function missingPackage(message: string, { job, files, measuring, goal }: Surroundings): string | undefined {
  const bare = /(?:Cannot find (?:module|package)|Failed to resolve import) ['"]([\w@][^'"]*)['"]/.exec(message)?.[1];
  if (bare) {
    const { name } = manifestIn(job.workspace.original) as { name?: string };
    const isOwn = `${bare}/`.startsWith(`${name}/`) || /^@\/|\.[cm]?[jt]sx?$/.test(bare);
    return isOwn || files.some((file) => file.startsWith(`${bare.split("/")[0]}/`)) ? undefined : bare;
  }
  const module = /No module named '?(\w+)/.exec(message)?.[1];
  if (!module || files.some((file) => `/${file}`.includes(`/${module}/`) || posix.basename(file) === `${module}.py`)) {
    return undefined;
  }
  const read = readerOf(job.workspace);
  const requirement = new RegExp(
    `(?<!name *= *)(^|["'])\\s*${module.replaceAll("_", "[-_]")}\\s*([<>=~!;["']|$)`,
    "im",
  );
  if (WELL_KNOWN.test(module)) return module;
  if (files.some((file) => DECLARES_PACKAGES.test(file) && requirement.test(read(file)))) return module;
  if (goal?.toLowerCase().includes(module.toLowerCase().replace(/(?<=\w{3})s$/, ""))) return undefined;
  // Python leaves out the quotes when it is `-m` that asks.
  if (message.includes(`No module named ${module}`)) return module;
  // A name alone cannot tell a package from a module to be written. A test is named after what it tests, or has no other subject.
  const imports = new RegExp(`^\\s*(import|from) +${module}\\b`, "m");
  const users = files.filter((file) => file.endsWith(".py") && imports.test(read(file)));
  if (users.some((file) => measuring.includes(file) && posix.basename(file).includes(module))) return undefined;
  const own = new Set(
    files
      .filter((file) => file.endsWith(".py") && !measuring.includes(file))
      .flatMap((file) => file.slice(0, -3).split("/")),
  );
  const hasOtherSubject = (file: ProjectPath): boolean =>
    !measuring.includes(file) ||
    [...read(file).matchAll(/^\s*(?:import|from) +(\w+)/gm)].some(([, name = ""]) => own.has(name));
  const isUsed = (file: ProjectPath): boolean =>
    new RegExp(`from +${module}\\b|\\b${module}\\.\\w| ${module} +as `).test(read(file));
  return users.some((file) => hasOtherSubject(file) || !isUsed(file)) ? module : undefined;
}

function unparsedTest(message: string, measuring: ProjectPath[]): ProjectPath | undefined {
  const error = /\b(Syntax|Indentation|Tab)Error\b|Parse failure|Transform failed|PARSE_ERROR|invalid JS syntax/.exec(
    message,
  );
  if (!error || NO_SUCH_NAME.test(message) || /JSON/.test(message.slice(error.index, error.index + 200)))
    return undefined;
  // Python and Node name the place just before the error; transpilers name it just after.
  const places = (text: string): string[] => text.match(/[\w./-]+\.(py|[cm]?[jt]sx?)\b/g) ?? [];
  const [sameLine = ""] = message.slice(error.index).split("\n");
  const place = places(sameLine)[0] ?? places(message.slice(0, error.index)).at(-1);
  return measuring.find((file) => `/${place}`.endsWith(`/${file}`));
}
