import { posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { parse as parseToml } from "smol-toml";
import { loadingFields } from "./javascript/layout.ts";
import type { ProjectPath } from "./types.ts";

type Settings = Record<string, unknown>;

const PYPROJECT: string[] = [
  ...["name", "scripts", "gui-scripts", "entry-points"].map((key) => `project.${key}`),
  ...["packages", "py-modules", "package-dir", "script-files"].map((key) => `tool.setuptools.${key}`),
  ...["name", "packages", "include", "exclude", "scripts", "plugins"].map((key) => `tool.poetry.${key}`),
  ...["packages", "include", "only-include", "force-include", "exclude", "sources", "targets.wheel"].map(
    (key) => `tool.hatch.build.${key}`,
  ),
  ...["module", "metadata.module", "scripts", "entrypoints"].map((key) => `tool.flit.${key}`),
  ...["package-dir", "includes", "excludes"].map((key) => `tool.pdm.build.${key}`),
  ...["module-name", "module-root", "wheel-exclude"].map((key) => `tool.uv.build-backend.${key}`),
  ...["module-name", "python-source", "python-packages"].map((key) => `tool.maturin.${key}`),
];
const SETUP_KEYS = "entry_points|packages|py_modules|package_dir|scripts";
/** Tables of names, where one more name takes nothing from those who use the old ones. */
const MAY_GROW: RegExp = /^(bin|exports|imports)$|(scripts|entry-?points|plugins|\.packages|py-modules)$/;
const READERS: Map<string, (text: string) => Settings> = new Map([
  ["package.json", (text: string) => picked(JSON.parse(text || "{}"), loadingFields)],
  ["pyproject.toml", (text: string) => picked(parseToml(text), PYPROJECT)],
  ["setup.cfg", inSetupCfg],
  ["setup.py", inSetupPy],
]);

/** The settings by which a manifest now has callers load or run something else. A missing version is an empty text. */
export function repointed(file: ProjectPath, versions: () => string[]): string[] {
  const read = READERS.get(posix.basename(file));
  if (!read) return [];
  try {
    const [old = {}, fresh = {}] = versions().map((text) => read(text.replace(/^\uFEFF|\r/g, "")));
    return Object.keys({ ...old, ...fresh }).filter((name) => !isKept(name, old[name], fresh[name]));
  } catch {
    return ["text that does not parse"];
  }
}

function isKept(name: string, old: unknown, fresh: unknown): boolean {
  // As text, since the order of an export's conditions decides which one is taken.
  if (JSON.stringify(old) === JSON.stringify(fresh)) return true;
  if (!MAY_GROW.test(name)) return name.includes(".") && isDeepStrictEqual(old, fresh);
  // The first `exports` closes all other paths, and the first list of packages ends the search for them.
  if (old === undefined) return !/exports|packages|modules/.test(name);
  if (Array.isArray(old)) return name.includes(".") && Array.isArray(fresh) && old.every((one) => fresh.includes(one));
  if (!isTable(old) || !isTable(fresh) || name.endsWith(".packages")) return false;
  // A new path may take over from a pattern, and a new condition from a later one.
  if (/ports$/.test(name) && Object.keys(old).some((key) => !/^[.#][^*]*$/.test(key))) return false;
  const inner = /points$|plugins$/.test(name) ? "scripts" : "";
  return Object.keys(old).every((key) => isKept(inner, old[key], fresh[key]));
}

function isTable(value: unknown): value is Settings {
  return typeof value === "object" && value !== null;
}

function picked(settings: unknown, names: string[]): Settings {
  const at = (name: string): unknown => name.split(".").reduce((table, key) => Object(table)[key], settings);
  return Object.fromEntries(names.map((name) => [name, at(name)]));
}

function inSetupCfg(text: string): Settings {
  const setting = new RegExp(
    `^\\[options\\.(entry_points|packages\\.find)\\].*(?:\\n(?!\\[).*)*|^(${SETUP_KEYS})[ \\t]*[=:].*(?:\\n+[ \\t].*)*`,
    "gm",
  );
  const found = [...text.replace(/^\s*[#;].*/gm, "").matchAll(setting)];
  return Object.fromEntries(found.map(([whole, section, key]) => [section ?? key, whole.replace(/\s/g, "")]));
}

/** Keywords of `setup()`, and variables that are named after them. */
function inSetupPy(text: string): Settings {
  const tokens = text.match(/"""[\s\S]*?"""|'''[\s\S]*?'''|"[^"\n]*"|'[^'\n]*'|#.*|\w+|\S|\n/g) ?? [];
  const isKey = new RegExp(`^["']?(${SETUP_KEYS})["']?$`, "i");
  const settings: Record<string, string> = {};
  for (const [index, token] of tokens.entries()) {
    const key = isKey.exec(token)?.[1]?.toLowerCase();
    if (!key || !/^[=:+]$/.test(tokens[index + 1] ?? "")) continue;
    let [value, depth] = ["", 0];
    for (const part of tokens.slice(index + 2)) {
      depth += Number(/^[([{]$/.test(part)) - Number(/^[)\]}]$/.test(part));
      if (depth < 0 || (depth === 0 && /^[,\n]$/.test(part))) break;
      if (!/^[#,\n]/.test(part)) value += part.replaceAll("'", '"');
    }
    settings[key] = (settings[key] ?? "") + value;
  }
  return settings;
}
