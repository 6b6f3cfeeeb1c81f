import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

interface Manifest {
  name: string;
  version: string;
  license?: string;
}

/** The licence of every package that one of these files belongs to. */
export function licenceNotices(files: string[]): string {
  const folders = new Set(files.flatMap((file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []));
  // Some packages ship a node_modules folder of their own files, with no manifest in it.
  const packages = [...folders].filter((folder) => existsSync(join(folder, "package.json"))).sort();
  return ["This folder holds code and fonts from the packages below.", ...packages.map(notice)].join(
    `\n\n${"=".repeat(80)}\n`,
  );
}

function notice(folder: string): string {
  const read = (name: string): string => readFileSync(join(folder, name), "utf8").trim();
  const { name, version, license } = JSON.parse(read("package.json")) as Manifest;
  const texts = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && /^(licen[cs]e|copying|notice)/i.test(entry.name))
    .map((entry) => read(entry.name));
  return [`${name} ${version}${license ? ` (${license})` : ""}`, ...texts].join("\n\n");
}
