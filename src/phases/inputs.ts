import { existsSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { readJson, writeAtomically } from "../run/files.ts";
import { stateFolder } from "../run/runs.ts";
import { isUrl, readDocument } from "../skills/documents/index.ts";

interface Input {
  name: string;
  text: string;
  /** Unset for a URL, which is fetched only when the user gives it. */
  path?: string;
}

/** The documents given, else those of the folder's last run, with their files read again. */
export async function readInputs(given: string[], cwd: string, workDir: string): Promise<Input[]> {
  const read = async (path: string): Promise<Input> => ({ ...(await readDocument(path)), path });
  if (given.length > 0 || !existsSync(savedPath(workDir)))
    return Promise.all(given.map((each) => (isUrl(each) ? readDocument(each) : read(resolve(cwd, each)))));
  const { inode, inputs } = await readJson<{ inode: number; inputs: Input[] }>(savedPath(workDir));
  // A work folder that came with a clone must not be able to name a file of the user's.
  if (inode !== statSync(workDir).ino) return inputs.map(({ name, text }) => ({ name, text }));
  return Promise.all(inputs.map((input) => (input.path && existsSync(input.path) ? read(input.path) : input)));
}

export function saveInputs(workDir: string, inputs: Input[]): Promise<void> {
  return writeAtomically(savedPath(workDir), JSON.stringify({ inode: statSync(workDir).ino, inputs }));
}

function savedPath(workDir: string): string {
  return join(workDir, stateFolder, "inputs.json");
}
