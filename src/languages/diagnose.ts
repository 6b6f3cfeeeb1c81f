import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Sandbox } from "../../sandbox/types.ts";
import { listFiles } from "../run/workspace/index.ts";
import { chooseJavaScriptFramework } from "./javascript/testing/framework.ts";
import { isSourceFile, languageNameOf } from "./layout.ts";
import { findPython } from "./python/project/index.ts";

export interface Check {
  name: string;
  /** xiyou works without what is `absent`, but not with what is `broken`. */
  state: "ok" | "absent" | "broken";
  detail: string;
  fix?: string;
}

/** What `xiyou doctor` finds of each language's tools. */
export async function checkToolchains(root: string, python: string | undefined, sandbox: Sandbox): Promise<Check[]> {
  const ofPython = await checkPython(root, python, sandbox).catch(async ({ message }: Error): Promise<Check[]> => {
    const isNeeded = python !== undefined || (await mayNeedPython(root));
    return isNeeded
      ? [{ name: "python", state: "broken", detail: message }]
      : [{ name: "python", state: "absent", detail: "only Python files need it, and this project has none" }];
  });
  return [...ofPython, ...checkJavaScript(root)];
}

async function checkPython(root: string, python: string | undefined, sandbox: Sandbox): Promise<Check[]> {
  const { executable, version, hasPytest, hasBlack } = await findPython({ root, python, sandbox });
  const optional = (name: string, present: boolean, otherwise: string): Check =>
    present
      ? { name, state: "ok", detail: "installed" }
      : { name, state: "absent", detail: otherwise, fix: `To use it: ${executable} -m pip install ${name}` };
  return [
    { name: "python", state: "ok", detail: `${version.join(".")} at ${executable}, run under ${sandbox.backend}` },
    optional("pytest", hasPytest, "Python tests are written for unittest, and run by it"),
    optional("black", hasBlack, "the bundled formatter is used"),
  ];
}

async function mayNeedPython(root: string): Promise<boolean> {
  const sources = (await listFiles(root).catch(() => [])).filter(isSourceFile);
  return sources.length === 0 || sources.some((file) => languageNameOf(file) === "python");
}

function checkJavaScript(root: string): Check[] {
  if (!existsSync(join(root, "package.json"))) return [];
  const warnings: string[] = [];
  const framework = chooseJavaScriptFramework(root, undefined, (message) => warnings.push(message), []);
  const detail = `tests are written for ${framework}, and run by it`;
  return [{ name: "javascript", state: "ok", detail, fix: warnings[0] }];
}
