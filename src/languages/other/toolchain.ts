import { existsSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import { isWithin, realPathIfPresent } from "../../run/workspace/paths.ts";
import { extensionOf } from "./files.ts";
import { installationOf } from "./installation.ts";
import { type Needs, TOOLCHAINS } from "./toolchains.ts";

export { isOtherSource, isOtherTest } from "./files.ts";

/** What the user's test command needs in the sandbox. Plain data, so that it can sit in a checkpoint. */
export interface OtherToolchain extends Required<Needs> {
  names: string[];
}

/** The toolchains that these files or this command call for, as they are installed on this machine. */
export function otherToolchain(root: string, files: string[], command: string = ""): OtherToolchain {
  // What the project put on PATH is hidden in the sandbox, and must not be run outside it.
  const path = (process.env.PATH ?? "")
    .split(delimiter)
    .filter((folder) => isAbsolute(folder) && !isWithin(root, realPathIfPresent(folder) ?? folder));
  const which = (program: string): string | undefined =>
    path.map((folder) => join(folder, program)).find((file) => existsSync(file));
  const words: string[] = command.match(/\w[\w+.-]*/g) ?? [];
  const used = TOOLCHAINS.filter(
    ({ extensions, programs }) =>
      files.some((file) => extensions.includes(extensionOf(file))) || programs.some((name) => words.includes(name)),
  );
  const needs = used.map((toolchain) => toolchain.needs(which));
  const programs = [...used.flatMap((toolchain) => toolchain.programs), ...startedBy(command)];
  const read = [
    ...needs.flatMap((each) => each.read ?? []),
    ...programs.flatMap((name) => which(name) ?? []).flatMap(installationOf),
  ];
  const merged = (part: "env" | "texts"): Record<string, string> =>
    Object.assign({}, ...needs.map((each) => each[part]));
  const links = needs.flatMap((each) => each.links ?? []).filter(({ to }) => existsSync(to));
  return {
    names: used.map(({ name }) => name),
    read: [...new Set([...read, ...links.map(({ to }) => to)])].filter((each) => existsSync(each)),
    env: { ...merged("env"), PATH: [...new Set([...path, "/usr/bin", "/bin"])].join(delimiter) },
    texts: merged("texts"),
    links,
  };
}

/** The first word of each command in a shell line, past any variables that it sets. */
function startedBy(line: string): string[] {
  return line.split(/[;&|()\n]+/).flatMap((part) => /^\s*(?:\w+=\S*\s+)*(\w[\w+.-]*)(?:\s|$)/.exec(part)?.[1] ?? []);
}
