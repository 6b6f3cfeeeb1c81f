import { basename, join } from "node:path";
import type { Opened } from "../../../../sandbox/probes/javascript/probe/main.ts";
import { readIfPresent } from "../../../run/files.ts";
import { companionsOf, withCompanion } from "../../probing/companions.ts";
import { NEW_VERSION } from "../../probing/endings.ts";
import type { SavedStep, Scenario } from "../../probing/inputs.ts";
import { pasteable, scriptWriter } from "../../probing/script.ts";
import type { Probe, Specimen } from "../../probing/specimen.ts";
import { readSource } from "../../source.ts";
import { stateUsesIn } from "../../syntax/state-uses.ts";
import type { JobContext, ProjectPath, Sources } from "../../types.ts";
import { javascript } from "../syntax/language.ts";
import { frameworkOf } from "../testing/saved-suites.ts";
import { isJavaScript } from "../toolchain.ts";
import { catalogOf } from "./catalog.ts";
import { parse } from "./estree.ts";
import { hiddenMembers, patternsOf } from "./facts.ts";
import { instrument } from "./instrument.ts";
import { loadDoubts } from "./load-doubts.ts";
import { type JavaScriptProbe, takeProbe } from "./probe.ts";
import { examplesOf, typeFilesOf } from "./related-files.ts";
import { spelling } from "./spelling.ts";
import { writeSuite } from "./suite.ts";
import { callsInTests } from "./test-calls.ts";
import { keepsState } from "./top-level.ts";

const ASYNCHRONOUS =
  /\b(async|await|fs|stream|Promise|then|queueMicrotask|nextTick|set(Timeout|Interval|Immediate)|callback|cb|done)\b/;

/** Loads the original of a JavaScript or TypeScript file in the sandbox, and the candidate beside it. A string says why the original would not load. */
export async function openJavaScript(
  context: JobContext,
  file: ProjectPath,
  tests: ProjectPath[],
  candidate?: Sources,
): Promise<Specimen | string> {
  const { workspace, sandbox } = context;
  const probes = (candidate ? [0, 1] : [0]).map(() => takeProbe(context));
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
        const instrumented = instrument(version, versions[1 - index]);
        const beside: Sources = {};
        for (const companion of candidate && index > 0 ? companionsOf(workspace, file, candidate) : []) {
          const parsed = parse(companion.file, candidate?.[companion.file] ?? "");
          if (parsed.error) continue;
          const part = instrument(parsed, undefined, instrumented.outline.points.length);
          instrumented.outline = withCompanion(instrumented.outline, companion, part.outline);
          beside[companion.file] = part.text;
        }
        const probe = probes[index] as JavaScriptProbe;
        const request = {
          ...shared,
          project: workspace.original,
          packagesIn: workspace.root,
          allowNetwork: sandbox.widening.network,
        };
        const opened: Opened = version.error
          ? { failure: `SyntaxError: ${version.error.cause} (${file}, line ${version.error.line})` }
          : await probe.open({
              ...request,
              texts: { ...(index > 0 && candidate), ...beside, [file]: instrumented.text },
            });
        const asked = [...(opened.asked ?? []), ...patternsOf(version)];
        const stateful = versions.some(keepsState);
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
            stateUses: (own = file) =>
              stateUsesIn(javascript(own), own === file ? version.text : (candidate?.[own] ?? "")),
          },
        };
      }),
    );
    const [before, after] = loaded;
    if (!before?.members || after?.limit) {
      await close();
      return (
        before?.probe.failure ??
        (after?.limit ? `${NEW_VERSION} was stopped while loading: ${after.limit}.` : "it could not be read")
      );
    }
    const script = scriptWriter(spelling, alias, (key) => key);
    const catalog = catalogOf({
      members: before.members,
      original,
      candidate: changed?.error ? undefined : changed,
      ...typeFilesOf(workspace, file, original),
      scopes: before.scopes,
    });
    const callsIn = (path: string, text: string): SavedStep[][] =>
      callsInTests([parse(path, text)], catalog.actions, examplesOf(workspace).packageName, alias);
    return {
      original: before.probe,
      candidate: after?.probe,
      catalog,
      doubts: candidate && !changed?.error ? loadDoubts(workspace, file, original.text, candidate) : [],
      hasUnorderedParts: false,
      ranIn: () => (probes.every(({ ranIn }) => ranIn === "isolate") ? "isolate" : "process"),
      areRealCallsCheap: true,
      async realCalls() {
        const { examples, packageName } = examplesOf(workspace);
        const written = tests.map((test) => parse(test, readSource(workspace, test)));
        return callsInTests([...examples, ...written], catalog.actions, packageName, alias);
      },
      callsIn: async (text) => callsIn("calls.ts", text),
      newCallsIn(newTests) {
        return Object.entries(newTests).flatMap(([test, text]) => {
          if (!isJavaScript(test)) return [];
          const old = callsIn(test, readIfPresent(join(workspace.original, test)));
          const known = new Set(old.map((steps) => JSON.stringify(steps)));
          return callsIn(test, text).filter((steps) => !known.has(JSON.stringify(steps)));
        });
      },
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
