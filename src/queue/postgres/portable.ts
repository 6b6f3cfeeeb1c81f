import { isAbsolute } from "node:path";

/** The folders of a run on this machine. The work folder may lie in the root, so it comes first. */
export type Folders = Record<"workDir" | "scratch" | "root", string>;

/** What came from the database is not what a worker would have stored. */
export class Unfit extends Error {}

const placed: RegExp = /^<xiyou:(workDir|scratch|root)>/;

/** In JSON, names each of the run's folders instead of saying where it is on this machine. */
export function toPortable(json: string, folders: Folders): string {
  return Object.entries(folders).reduce((text, [name, folder]) => {
    const opening = JSON.stringify(folder).slice(0, -1);
    return text.replaceAll(`${opening}/`, `"<xiyou:${name}>/`).replaceAll(`${opening}"`, `"<xiyou:${name}>"`);
  }, json);
}

/** The reverse, for the folders of this machine. */
export function toLocal(json: string, folders: Folders): string {
  return json.replace(/"<xiyou:(workDir|scratch|root)>/g, (_, name: keyof Folders) =>
    JSON.stringify(folders[name]).slice(0, -1),
  );
}

/**
 * Refuses portable JSON with a path that leads out of the run's folders. In a checkpoint any string may be a path.
 * A note also holds the inputs of the code under test, so there it goes by the key.
 */
export function checkPaths(json: string, kind: "checkpoint" | "note"): void {
  const check = (key: string, value: unknown): unknown => {
    // LangChain would build the object that this names, and a model is one.
    if (kind === "checkpoint" && key === "lc" && value === 1) throw new Unfit("it holds a LangChain object");
    const isPath = (text: string): boolean => kind === "checkpoint" || pathKeys.test(key) || placed.test(text);
    const texts = [value].flat().filter((each) => typeof each === "string");
    const stray = [key, ...texts.filter(isPath)].find(leadsOut);
    if (stray) throw new Unfit(`it names ${stray}`);
    return value;
  };
  try {
    JSON.parse(json, check);
  } catch (error) {
    throw error instanceof SyntaxError ? new Unfit("it is not JSON") : error;
  }
}

const pathKeys: RegExp = /^(paths?|files?|folder|artifact|id|name|inputs|agreement)$/;

export function leadsOut(path: string): boolean {
  return isAbsolute(path) || path.split("/").includes("..");
}
