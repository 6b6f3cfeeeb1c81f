import { realpathSync } from "node:fs";
import { join, relative } from "node:path";
import type TS from "typescript";
import { isWithin } from "../../../run/workspace/paths.ts";
import type { ProjectPath, Sources, Workspace } from "../../types.ts";
import { compilerFolder, ts } from "./compiler.ts";
import { type Settings, settingsFinder } from "./settings.ts";

/** One file as the compiler sees it. Good until the next view is asked for. */
export interface View {
  service: TS.LanguageService;
  path: string;
}

/** Views a file of the project, with `changed` in the place of the originals. */
export type Project = (file: ProjectPath, changed: Sources) => View;

type Places = Pick<Workspace, "root" | "original">;

let latest: { original: string; project: Project } | undefined;

/** A run shares one, so that each library and unchanged file is parsed once. */
export function openProject(places: Places): Project {
  if (latest?.original !== places.original) latest = { original: places.original, project: createProject(places) };
  return latest.project;
}

const registry: TS.DocumentRegistry = ts.createDocumentRegistry(true, "", ts.JSDocParsingMode.ParseForTypeErrors);

function createProject(places: Places): Project {
  // Paths are the user's own, so that links from node_modules to a workspace's packages lead where they should.
  const root = realpathSync(places.root);
  const settingsOf = settingsFinder(root);
  const services = new Map<Settings, { service: TS.LanguageService; roots: Set<string> }>();
  let overlay = new Map<string, string>();

  const copyOf = (path: string): string | undefined =>
    isWithin(root, path) ? ts.sys.readFile(join(places.original, relative(root, path))) : undefined;
  const readFile = (path: string): string | undefined => overlay.get(path) ?? copyOf(path) ?? ts.sys.readFile(path);

  function start(settings: Settings): { service: TS.LanguageService; roots: Set<string> } {
    // Other modules come in when they are imported.
    const roots = new Set(settings.fileNames.filter((path) => declaresGlobals(path, copyOf(path))));
    const host: TS.LanguageServiceHost & { useSourceOfProjectReferenceRedirect(): boolean } = {
      jsDocParsingMode: ts.JSDocParsingMode.ParseForTypeErrors,
      getCompilationSettings: () => settings.options,
      getProjectReferences: () => settings.projectReferences,
      // A referenced project need not have been built.
      useSourceOfProjectReferenceRedirect: () => true,
      getScriptFileNames: () => [...roots],
      // The registry outlasts a run, and only the compiler's own libraries stay the same between runs.
      getScriptVersion: (path) => overlay.get(path) ?? (isWithin(compilerFolder, path) ? "" : places.original),
      getScriptSnapshot(path) {
        const text = readFile(path);
        return text === undefined ? undefined : ts.ScriptSnapshot.fromString(text);
      },
      getCurrentDirectory: () => root,
      getDefaultLibFileName: (options) => join(compilerFolder, ts.getDefaultLibFileName(options)),
      useCaseSensitiveFileNames: () => true,
      readFile,
      fileExists: (path) => overlay.has(path) || ts.sys.fileExists(path),
      directoryExists: ts.sys.directoryExists,
      getDirectories: ts.sys.getDirectories,
      readDirectory: ts.sys.readDirectory,
      realpath: ts.sys.realpath,
    };
    return { service: ts.createLanguageService(host, registry), roots };
  }

  return (file, changed) => {
    overlay = new Map(Object.entries(changed).map(([each, text]) => [join(root, each), text]));
    const [settings, path] = [settingsOf(file), join(root, file)];
    const started = services.get(settings) ?? start(settings);
    services.set(settings, started);
    started.roots.add(path);
    return { service: started.service, path };
  };
}

function declaresGlobals(path: string, text: string | undefined): boolean {
  if (/\.d\.[cm]?ts$/.test(path)) return true;
  if (text === undefined) return false;
  return (
    /^\s*declare\s+(global|module)\b|^\/\/\/\s*<reference\b/m.test(text) || !/\b(import|exports?|require)\b/.test(text)
  );
}
