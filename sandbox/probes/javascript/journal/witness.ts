import { realpathSync } from "node:fs";
import { Session } from "node:inspector";
import { fileURLToPath } from "node:url";
import { record, settings } from "./record.ts";

const realPath = realpathSync.native;

/** Records the project's files that V8 compiles, whichever loader, cache or link they came through. */
export function witnessScripts(): void {
  const seen = new Set<string>();
  const session = new Session();
  session.connect();
  session.on("Debugger.scriptParsed", ({ params: { url } }) => {
    if (seen.has(url) || !/^(file:|\/)/.test(url)) return;
    seen.add(url);
    const path = pathOf(url);
    const home = [settings.root, ...settings.originals].find((folder) => path.startsWith(`${folder}/`));
    const file = home && path.slice(home.length + 1);
    if (!file || /(^|\/)node_modules\//.test(file)) return;
    record({ event: home === settings.root ? "executed" : "executedInSnapshot", file });
  });
  session.post("Debugger.enable");
  session.post("Debugger.setSkipAllPauses", { skip: true });
}

function pathOf(url: string): string {
  try {
    return realPath(url.startsWith("file:") ? fileURLToPath(url) : url);
  } catch {
    return "";
  }
}
