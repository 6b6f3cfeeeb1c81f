import { existsSync } from "node:fs";
import { basename, join, posix } from "node:path";
import type { Opened } from "../../../../sandbox/probes/javascript/probe/main.ts";
import type { Scenario } from "../../probing/inputs.ts";
import { pasteable, scriptWriter } from "../../probing/script.ts";
import type { Probe, Specimen } from "../../probing/specimen.ts";
import { readSource } from "../../source.ts";
import type { JobContext, ProjectPath, Sources } from "../../types.ts";
import { frameworkOf } from "../testing/saved-suites.ts";
import { catalogOf } from "./catalog.ts";
import { child, list, type Parsed, parse } from "./estree.ts";
import { hiddenMembers, patternsOf } from "./facts.ts";
import { instrument } from "./instrument.ts";
import { JavaScriptProbe } from "./probe.ts";
import { spelling } from "./spelling.ts";
import { writeSuite } from "./suite.ts";

const ASYNCHRONOUS =
  /\b(async|await|fs|stream|Promise|then|queueMicrotask|nextTick|set(Timeout|Interval|Immediate)|callback|cb|done)\b/;
/** A variable or a collection at the top of the file, which one call may leave changed for the next. */
const MODULE_STATE = /^(export )?(let|var) (?!.*require\()|^(export )?const [a-z_]\w*(:.*)? = (new |[[{])/m;

/** Loads the original of a JavaScript or TypeScript file in the sandbox, and the candidate beside it. A string says why the original would not load. */
export async function openJavaScript(
  context: JobContext,
  file: ProjectPath,
  candidate?: Sources,
): Promise<Specimen | string> {
  const { workspace, sandbox } = context;
  const probes = (candidate ? [0, 1] : [0]).map(() => new JavaScriptProbe(context));
  const close = async (): Promise<void> => void (await Promise.all(probes.map((probe) => probe.close())));
  try {
    const original = parse(file, readSource(workspace, file));
    const changed = candidate && parse(file, candidate[file] ?? original.text);
    const versions = changed ? [original, changed] : [original];
    const texts = versions.map(({ text }) => text).join("\n");
    const alias = spelling.variableName(basename(file).replace(/\..*/, ""));
    const shared = {
      file,
      alias,
      hidden: hiddenMembers(original, changed),
      variables: sandbox.widening.env,
      isAsync: ASYNCHRONOUS.test(texts),
    };
    const loaded = await Promise.all(
      versions.map(async (version, index) => {
        const instrumented = instrument(version);
        const probe = probes[index] as JavaScriptProbe;
        const request = {
          ...shared,
          project: workspace.original,
          packagesIn: workspace.root,
          allowNetwork: sandbox.widening.network,
        };
        const opened: Opened = version.error
          ? { failure: `SyntaxError: ${version.error.cause} (${file}, line ${version.error.line})` }
          : await probe.open({ ...request, texts: { ...(index > 0 && candidate), [file]: instrumented.text } });
        const asked = [...(opened.asked ?? []), ...patternsOf(version)];
        const stateful = MODULE_STATE.test(texts);
        const play: Probe["play"] = async (scripts, manner) =>
          (await probe.play(scripts, manner)).map((played) => ({ ...played, stateful }));
        return {
          ...instrumented,
          members: opened.members,
          limit: opened.isBeyondProbe ? opened.failure : undefined,
          probe: {
            failure: opened.failure,
            outline: instrumented.outline,
            loaded: { hits: opened.hits ?? [], asked },
            play,
          },
        };
      }),
    );
    const [before, after] = loaded;
    if (!before?.members || after?.limit) {
      await close();
      return before?.probe.failure ?? after?.limit ?? "it could not be read";
    }
    const script = scriptWriter(spelling, alias, (key) => key);
    const imported = importedFiles(workspace.original, file, original);
    return {
      original: before.probe,
      candidate: after?.probe,
      catalog: catalogOf({
        members: before.members,
        original,
        candidate: changed?.error ? undefined : changed,
        imported,
        scopes: before.scopes,
      }),
      hasUnorderedParts: false,
      ranIn: () => (probes.every(({ ranIn }) => ranIn === "isolate") ? "isolate" : "process"),
      realCalls: async () => [],
      allowTurns(turns) {
        for (const probe of probes) probe.turns = Math.max(probe.turns, turns);
      },
      script,
      show: (scenario: Scenario) => pasteable(script(scenario) ?? [], spelling),
      writeSuite: (pins) =>
        writeSuite({
          ...shared,
          framework: frameworkOf(workspace),
          pins: pins.map((pin) => ({ ...pin, script: script(pin.scenario) ?? [] })),
        }),
      close,
    };
  } catch (error) {
    await close();
    throw error;
  }
}

/** The project's TypeScript files that this one imports, where its types may be declared. */
function importedFiles(root: string, file: ProjectPath, { program }: Parsed): Parsed[] {
  const names = list(program, "body").map((node) => String(child(node, "source")?.value ?? ""));
  return names
    .filter((name) => name.startsWith("."))
    .flatMap((name) => {
      const stem = posix.join(file, "..", name.replace(/\.[cm]?[jt]s$/, ""));
      const found = [".ts", ".tsx", ".d.ts", "/index.ts"]
        .map((ending) => stem + ending)
        .find((path) => !path.startsWith("..") && existsSync(join(root, path)));
      return found ? parse(found, readSource({ original: root }, found)) : [];
    });
}
