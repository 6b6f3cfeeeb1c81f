import { dirname, join } from "node:path";
import type TS from "typescript";
import { lineage } from "../../../run/workspace/paths.ts";
import type { ProjectPath } from "../../types.ts";
import { ts } from "./compiler.ts";
import { configsAbove, isTypeScript } from "./is-checked.ts";

export type Settings = Pick<TS.ParsedCommandLine, "options" | "fileNames" | "projectReferences">;

/** For a project with no tsconfig.json, and under one that is written for TypeScript 6 or later. */
const modern: TS.CompilerOptions = { strict: true, target: ts.ScriptTarget.ESNext };
const unconfigured: Settings = {
  options: {
    ...modern,
    module: ts.ModuleKind.Preserve,
    jsx: ts.JsxEmit.Preserve,
    allowJs: true,
    allowImportingTsExtensions: true,
  },
  fileNames: [],
};

/** Finds the settings that a file is compiled with, as an editor does. Files of one configuration share one object. */
export function settingsFinder(root: string): (file: ProjectPath) => Settings {
  const known = new Map<string, Settings>();
  const withReferences = (config: string, via: string[] = []): Settings[] => {
    if (via.includes(config)) return [];
    const settings = known.get(config) ?? read(config);
    known.set(config, settings);
    const referenced = (settings.projectReferences ?? []).map(ts.resolveProjectReferencePath);
    return [settings, ...referenced.flatMap((each) => withReferences(each, [...via, config]))];
  };
  return (file) => {
    const all = configsAbove(root, file).flatMap((config) => withReferences(config));
    const owner = all.find(({ fileNames }) => fileNames.includes(join(root, file)));
    const nearest = all.find(
      ({ fileNames, options }) => fileNames.length > 0 && (options.allowJs || isTypeScript(file)),
    );
    return owner ?? nearest ?? unconfigured;
  };
}

function read(config: string): Settings {
  const host = { ...ts.sys, onUnRecoverableConfigFileDiagnostic: (): void => {} };
  const parsed = ts.getParsedCommandLineOfConfigFile(config, undefined, host);
  if (!parsed) return unconfigured;
  const isTooNew = (option: string): boolean =>
    parsed.errors.some(({ messageText }) => String(messageText).includes(`'--${option}'`));
  if (isTooNew("lib")) parsed.options.lib = [...(parsed.options.lib ?? []), "lib.esnext.d.ts"];
  if (isTooNew("target")) parsed.options.target = ts.ScriptTarget.ESNext;
  if (installedMajor(config) >= 6) {
    for (const [name, value] of Object.entries(modern)) parsed.options[name] ??= value;
    parsed.options.module ??= ts.ModuleKind.Preserve;
  }
  return parsed;
}

function installedMajor(config: string): number {
  const manifest = lineage(dirname(config))
    .map((folder) => ts.sys.readFile(join(folder, "node_modules/typescript/package.json")))
    .find(Boolean);
  return Number(/"version":\s*"(\d+)/.exec(manifest ?? "")?.[1] ?? 0);
}
