import { basename } from "node:path";

/** One program that a line of shell starts. */
export interface Invocation {
  env: Record<string, string>;
  program: string;
  args: string[];
}

const WORDS: RegExp = /(?:"[^"]*"|'[^']*'|[^\s"'&|;])+|[&|;]+/g;
const LAUNCHER: RegExp = /^(npx( --no| --no-install)?|(npm|pnpm|yarn) exec|cross-env|env)( --)? /;
const RUNS_SCRIPT: RegExp = /^(?:npm|pnpm|yarn)(?: -s| --silent)?(?: run| run-script)?(?: -s| --silent)? ([\w:.-]+)/;
const WRAPPERS: RegExp = /^(nyc|c8|istanbul|node|covert)$/;
const RUNNERS: RegExp = /^(jest|vitest|mocha|ava|tape?)$/;
const DEEPEST = 4;

/** The programs that a line starts, through package scripts and past coverage tools. A guess, for any line at all. */
export function invocationsIn(line: string, scripts: Record<string, string>, depth = 0): Invocation[] {
  const commands: string[][] = [[]];
  for (const word of line.match(WORDS) ?? []) /^[&|;]/.test(word) ? commands.push([]) : commands.at(-1)?.push(word);
  return commands.flatMap((words) => {
    const { env, program, args } = simpleCommand(words.join(" "));
    const [, script = ""] = RUNS_SCRIPT.exec([program, ...args].join(" ")) ?? [];
    if (Object.hasOwn(scripts, script) && depth < DEEPEST) {
      const inner = invocationsIn(String(scripts[script]), scripts, depth + 1);
      return inner.map((each) => ({ ...each, env: { ...env, ...each.env } }));
    }
    const at = WRAPPERS.test(program) ? args.findIndex((word) => RUNNERS.test(programName(word))) : -1;
    if (at < 0) return program ? { env, program, args } : [];
    const options = program === "node" && at > 0 ? { NODE_OPTIONS: args.slice(0, at).join(" ") } : undefined;
    const rest = args.slice(at + 1).filter((word) => word !== "--");
    return { env: { ...env, ...options }, program: programName(args[at] ?? ""), args: rest };
  });
}

/** The one program that a line starts, if the shell and the package manager would do nothing else. */
export function soleInvocation(line: string, scripts: Record<string, string>, depth = 0): Invocation | undefined {
  const unquoted = line.replace(/"[^"$`\\]*"|'[^']*'/g, "");
  if (!/^[\p{ID_Continue} @./:=,+-]*$/u.test(unquoted.trim())) return undefined;
  const { env, program, args, rest } = simpleCommand(line.trim().replace(/^npm t\b/, "npm test"));
  const [start, script = ""] = RUNS_SCRIPT.exec(rest) ?? [];
  if (!start) return { env, program, args };
  const more = rest.slice(start.length);
  const isPlain = /^( -- .*)?$/.test(more) && !(`pre${script}` in scripts || `post${script}` in scripts);
  if (!isPlain || !Object.hasOwn(scripts, script) || depth >= DEEPEST) return undefined;
  const inner = soleInvocation(`${scripts[script]}${more.slice(" --".length)}`, scripts, depth + 1);
  return inner && { ...inner, env: { ...env, ...inner.env } };
}

function simpleCommand(line: string): Invocation & { rest: string } {
  const env: Record<string, string> = {};
  let words: string[] = line.match(WORDS) ?? [];
  for (;;) {
    const rest = words.join(" ");
    const [, name, value = ""] = /^(\w+)=(.*)/s.exec(words[0] ?? "") ?? [];
    // As in `NODE_OPTIONS="$NODE_OPTIONS --flag"`. The sandbox has none of the user's variables.
    if (name) env[name] = value.startsWith("'") ? unquote(value) : unquote(value).replace(/\$(\w+|\{\w+\})/g, "");
    else if (!LAUNCHER.test(rest)) {
      return { env, program: programName(words[0] ?? ""), args: words.slice(1).map(unquote), rest };
    }
    words = name ? words.slice(1) : (rest.replace(LAUNCHER, "").match(WORDS) ?? []);
  }
}

/** `node_modules/mocha/bin/_mocha` is mocha, but a project's own `tools/jest.js` is not jest. */
function programName(word: string): string {
  return /^_\w+$|node_modules\//.test(word) ? basename(word).replace(/^_|\.[cm]?js$/g, "") : word;
}

function unquote(word: string): string {
  return word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2");
}
