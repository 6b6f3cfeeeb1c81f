import { existsSync } from "node:fs";
import { join } from "node:path";
import { UsageError } from "../../run/errors.ts";
import { pathWithin } from "../../run/files.ts";
import { realPathIfPresent } from "../../run/workspace/paths.ts";
import type { Scope } from "./scope.ts";

export interface Source {
  /** What the policy judges and the lock file records. It holds no credentials. */
  label: string;
  /** What git is given: a URL, or a real path. */
  location: string;
  isFolder: boolean;
  /** From `URL#ref`. */
  ref?: string;
}

export const protocols: string[] = ["https", "ssh", "file", "http", "git"];

export function parseSource(text: string, scope: Scope): Source {
  const folder = text ? realPathIfPresent(text) : undefined;
  if (folder) {
    const isBare = existsSync(join(folder, "HEAD")) && existsSync(join(folder, "objects"));
    return { label: folderLabel(folder, scope), location: folder, isFolder: !isBare };
  }
  const [address = "", ref] = text.split("#");
  const source = parseUrl(address) ?? parseScpAddress(address);
  // "host/team/..%2Fother" would pass for the team's.
  if (source && !/(^|[/:])\.\.(\/|$)|%2[ef]|%5c|\\/i.test(source.label)) return { ...source, isFolder: false, ref };
  const shown = /[@?]/.test(text) ? "The source" : `"${text}"`;
  throw new UsageError(`${shown} is neither a folder nor a plain git URL (${protocols.join(", ")} or git@host:path).`);
}

export function folderLabel(folder: string, { base }: Scope): string {
  const way = pathWithin(base, folder);
  return way === undefined ? folder : `./${way}`;
}

function parseUrl(text: string): Omit<Source, "isFolder"> | undefined {
  if (!protocols.some((protocol) => text.startsWith(`${protocol}://`)) || !URL.canParse(text)) return undefined;
  const { protocol, host, pathname, href } = new URL(text);
  return { label: `${protocol}//${host}${pathname}`, location: href };
}

function parseScpAddress(text: string): Omit<Source, "isFolder"> | undefined {
  const [, user, rest] = /^(\w[\w.-]*)@(\w[\w.-]*:[\w~/][\w~/.-]*)$/.exec(text) ?? [];
  return rest ? { label: user === "git" ? text : rest, location: text } : undefined;
}
