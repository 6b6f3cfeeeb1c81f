import { existsSync } from "node:fs";
import { covers, realPaths } from "./paths.ts";
import { isSecretFile } from "./secrets.ts";
import type { Sandbox } from "./types.ts";

const NETWORK_FAILURE =
  /Network is unreachable|ENETUNREACH|EAI_AGAIN|ENOTFOUND|gaierror|name resolution|Name or service not known|nodename nor servname|usable wildcard IP|Connection refused|ECONNREFUSED|(?:connect|listen|bind) E(?:PERM|ACCES)|(?:socket\.py|urlopen error)[\s\S]{0,400}(?:Operation not permitted|Permission denied)/;
const DENIAL = /Permission denied|Operation not permitted|EACCES|EPERM/;
const ABSENCE = /No such file|ENOENT|FileNotFoundError/;
const ABSOLUTE_PATH = /['"](\/[^'"]+)['"]|(?:^|\s)(\/[^\s:'"]+)/g;
const MISSING_FILE = /no such file or directory[:,] (?:open )?'([^']+)'/gi;
const MISSING_VARIABLE = /KeyError: ['"]\w+['"]|^.*(?:\benv|not set|unset|unbound variable|must be set).*$/gim;
// These are absent or different inside on purpose, and passing them is never the cure.
const OWN_VARIABLES: string[] = ["PATH", "HOME", "TMPDIR", "LANG", "PWD", "_"];

/** Given a failure's output, says so when the sandbox is the likely cause, and names the flag that allows it. */
export function explainRefusal(text: string, sandbox: Sandbox): string | undefined {
  const variable = withheldVariable(text, sandbox);
  if (variable) return `The sandbox withholds the environment variable ${variable}. Pass it with --env ${variable}.`;
  if (sandbox.backend === "none") return undefined;
  if (!sandbox.widening.network && NETWORK_FAILURE.test(text)) {
    return "The sandbox has no network. Allow it with --allow-network.";
  }
  // Denied although it does not exist: something tried to create it.
  if (/Read-only file system|EROFS/.test(text) || pathsInLines(text, DENIAL).some((path) => !existsSync(path))) {
    return "The sandbox allows writes only to the scratch copy and TMPDIR. Only --no-sandbox lifts that.";
  }
  const paths = [...pathsInLines(text, DENIAL), ...pathsInLines(text, ABSENCE)];
  const allowed = realPaths(sandbox.widening.read);
  const refused = paths.find((path) => realPaths([path]).some((real) => !allowed.some((to) => covers(to, real))));
  if (refused) return `The sandbox may have refused ${refused}. Allow reading it with --allow-read ${quoted(refused)}.`;
  const secret = [...text.matchAll(MISSING_FILE)].map(([, path = ""]) => path).find(isSecretFile);
  return secret && `Scratch copies leave out secret files such as ${secret}. Pass the values with --env NAME.`;
}

function withheldVariable(text: string, sandbox: Sandbox): string | undefined {
  return (text.match(MISSING_VARIABLE) ?? [])
    .flatMap((line) => line.match(/\w+/g) ?? [])
    .find((name) => Object.hasOwn(process.env, name) && ![...OWN_VARIABLES, ...sandbox.widening.env].includes(name));
}

function pathsInLines(text: string, failure: RegExp): string[] {
  return text
    .split("\n")
    .filter((line) => failure.test(line))
    .flatMap((line) => [...line.matchAll(ABSOLUTE_PATH)].reverse())
    .map(([, inQuotes, bare]) => inQuotes ?? bare ?? "")
    .filter((path) => !/^\/(usr\/)?(local\/)?s?bin\//.test(path));
}

function quoted(path: string): string {
  return /^[\w./-]+$/.test(path) ? path : `'${path.replaceAll("'", "'\\''")}'`;
}
