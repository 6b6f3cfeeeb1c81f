import { wordsIn } from "../../../run/words.ts";
import { companionsOf, withCompanion } from "../../probing/companions.ts";
import { pasteable, scriptWriter } from "../../probing/script.ts";
import type { Probe, Specimen } from "../../probing/specimen.ts";
import { readSource } from "../../source.ts";
import { stateUsesIn } from "../../syntax/state-uses.ts";
import type { JobContext, ProjectPath, Sources } from "../../types.ts";
import { frameworkOf, pythonOf } from "../project/toolchain.ts";
import { scopeRules } from "../syntax/names.ts";
import { parse } from "../syntax/parse.ts";
import type { Opened } from "./answers.ts";
import { callersOf } from "./callers.ts";
import { attributeView } from "./catalog/attributes.ts";
import { catalogOf } from "./catalog/index.ts";
import { outline } from "./outline.ts";
import { PythonProbe } from "./probe.ts";
import { spelling } from "./script/spelling.ts";
import { writeSuite } from "./script/suite.ts";
import { targetOf } from "./target.ts";
import { namesStillUsed, namesUsedElsewhere } from "./used-elsewhere.ts";

const UNORDERED = /\b(frozen)?set\b|\bhash\(|Set\b|\.keys\(\) *[-&|^]|\{[^{}:\n]+(,| for )[^{}:\n]*\}/;

/** Loads the original of a Python file in the sandbox, and the candidate beside it. A string says why the original would not load. */
export async function openPython(
  context: JobContext,
  file: ProjectPath,
  tests: ProjectPath[],
  candidate?: Sources,
  mayRename?: boolean,
): Promise<Specimen | string> {
  const { workspace } = context;
  const target = targetOf(context, file);
  const text = readSource(workspace, file);
  const before = new PythonProbe(context, target, { [file]: text });
  const companions = candidate ? companionsOf(workspace, file, candidate) : [];
  const after =
    candidate &&
    new PythonProbe(
      context,
      target,
      { [file]: text, ...candidate },
      companions.map((each) => each.file),
    );
  const close = async (isOriginalNeededAgain?: boolean): Promise<void> =>
    void (await Promise.all([before.close(isOriginalNeededAgain), after?.close()]));
  try {
    const [usedElsewhere, original, changed] = await Promise.all([
      mayRename && candidate ? namesStillUsed(workspace, target, candidate) : namesUsedElsewhere(workspace, target),
      before.opened,
      after?.opened,
    ]);
    context.signal?.throwIfAborted();
    const { tree, survey, failure } = original;
    if (!tree || !survey) {
      await close();
      return failure ?? "it could not be read";
    }
    const view = attributeView(tree, changed?.tree);
    for (const probe of [before, after]) if (probe) probe.view = view;
    const texts = `${text}\n${candidate?.[file] ?? ""}`;
    const { catalog, classes } = catalogOf({
      survey,
      original: tree,
      candidate: changed?.tree,
      text: texts,
      usedElsewhere,
      computed: view.computed,
    });
    const typeSource = (key: string): string => classes.source(key).replace("{module}", target.alias);
    const script = scriptWriter(spelling, target.alias, typeSource);
    const probeOf = (probe: PythonProbe, opened: Opened): Probe => ({
      ...(opened.failure && { failure: opened.failure }),
      outline: companions.reduce(
        (whole, companion, index) => {
          const part = opened.companions?.[index];
          return part
            ? withCompanion(whole, companion, outline(part, wordsIn(candidate?.[companion.file] ?? "")))
            : whole;
        },
        outline(opened, usedElsewhere),
      ),
      loaded: { hits: opened.hits ?? [], asked: opened.asked ?? [] },
      play: (scripts, manner) => probe.play(scripts, manner),
      stateUses: (own = file) => stateUsesIn({ parse, scopeRules }, (probe === after && candidate?.[own]) || text),
    });
    return {
      original: probeOf(before, original),
      ...(after && changed && { candidate: probeOf(after, changed) }),
      catalog,
      callersPass: callersOf(workspace, file),
      hasUnorderedParts: UNORDERED.test(text),
      realCalls: async () =>
        tests.length > 0 || text.includes(">>>") ? before.record(tests, pythonOf(workspace).hasPytest) : [],
      async callsIn(code) {
        // In a process of its own, so that nothing that it leaves behind meets the versions that are compared.
        const apart = new PythonProbe(context, target, { [file]: text });
        try {
          return (await apart.opened).failure ? [] : await apart.record([], false, code);
        } finally {
          await apart.close();
        }
      },
      allowTurns: (turns) => {
        for (const probe of [before, after]) if (probe) probe.turns = Math.max(probe.turns, turns);
      },
      script,
      show: (scenario) => pasteable(script(scenario) ?? [], spelling),
      writeSuite: (pins, stateful, formatted = false) =>
        writeSuite({
          formatted,
          target,
          view,
          stateful,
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
