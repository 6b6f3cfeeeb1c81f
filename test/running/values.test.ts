import fc from "fast-check";
import { expect, it } from "vitest";
import { openJavaScript } from "../../src/languages/javascript/probing/index.ts";
import { spelling } from "../../src/languages/javascript/probing/spelling.ts";
import { projectOf } from "./probes.ts";

const text = fc.string({ unit: fc.constantFrom(..."a1'\"`$\\\n\r\0{}é\u0301\u2028\ufeff😀", "\ud800"), maxLength: 5 });
const atom = (kind, atoms) => atoms.map((atom) => ({ kind, atom }));
// A key that is a number would move to the front.
const key = fc.oneof(
  fc.constantFrom("__proto__", "constructor", "length", "class"),
  text.filter((name) => !/^\d+$/.test(name)),
);
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.constant({ kind: "none" }),
    atom("bool", fc.boolean()),
    atom("int", fc.maxSafeInteger()),
    atom("float", fc.double({ min: -1e9, max: 1e9, noNaN: true, noInteger: true })),
    atom("text", text),
    atom(
      "datetime",
      fc.integer({ min: -1e13, max: 1e13 }).map((milliseconds) => milliseconds / 1000),
    ),
    fc.array(tie("value"), { maxLength: 4 }).map((items) => ({ kind: "list", items })),
    fc
      .uniqueArray(fc.tuple(key, tie("value")), { maxLength: 4, selector: ([name]) => name })
      .map((members) => ({ kind: "stub", items: members.map(([name, item]) => ({ ...item, name })) })),
  ),
}));

it("values survive the trip to JavaScript source, through the probe and back", async () => {
  const values = fc.sample(value, { seed: 7, numRuns: 300 });
  const specimen = await openJavaScript(await projectOf({ "m.js": "" }), "m.js", []);
  try {
    // The probe sends a value back for one scenario in seven, and a text always. So each is wrapped in a list.
    const sources = values.map((each) => spelling.sourceOf({ kind: "list", items: [each] }, { module: "m" }));
    const played = await specimen.original.play(sources.flatMap((source) => Array(7).fill([[[], "value", source]])));
    expect(played.flatMap(({ steps }) => steps[0].value?.items ?? [])).toEqual(values);
  } finally {
    await specimen.close();
  }
});
