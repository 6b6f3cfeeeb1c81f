import { createRequire } from "node:module";
import { marked } from "marked";
import { SaxesParser } from "saxes";
import { describe, expect, it } from "vitest";
import { gateAnnotations, gateJunit, gateMarkdown, gateSarif, renderGate } from "../../reports/gate/index.ts";
import type { Finding, GateRecord } from "../../src/gate/types.ts";
import { record } from "./records.ts";

const call = { source: "total([], {})", before: "0", after: "0.0" };
const changed: Finding = {
  rule: "behaviour-changed",
  level: "error",
  file: "src/orders.py",
  line: 12,
  scope: "total",
  message: "`total` differs in the result.",
  call,
};
const unreached: Finding = { rule: "unverified", level: "warning", file: "src/mail.py", message: "It did not load." };
const accepted: Finding = { ...changed, level: "note", scope: "tax", acceptedBy: "--accept tax" };

const odd = '<b>&"]]> [a](b) {0} %0A|\x00\x1b[2J\r\n  ::error::x\n```\n##[error]y \uffff';
const oddFinding: Finding = {
  ...changed,
  file: "源 a,b:c#?%/<b>\n::x.py",
  scope: odd,
  message: odd,
  call: { source: odd, before: `${odd}\ud800`, after: odd },
};

function gate(findings: Finding[], status: GateRecord["status"] = "differs"): GateRecord {
  const files: GateRecord["gate"]["files"] = [
    { path: "src/new.py", from: "src/old.py", status: "same", changed: record().changed, isCached: true },
    { path: findings[0]?.file ?? "a.py", status: "differs" },
    { path: "README.md", status: "not source" },
  ];
  const base = { ref: "origin/main", commit: "0123456789abcdef0123456789abcdef01234567" };
  const rest = record({ status, summary: "1 function behaves differently.", notes: [] });
  return { ...rest, workflow: "gate", gate: { base, head: "working tree", files, findings } };
}

function elements(xml: string) {
  const found: { name: string; attributes: Record<string, string> }[] = [];
  const parser = new SaxesParser();
  parser.on("opentag", (tag) => found.push(tag));
  parser.write(xml).close();
  return found;
}

const results = (...findings: Finding[]) => JSON.parse(gateSarif(gate(findings))).runs[0].results;

describe("the gate's outputs", () => {
  it("shows the worst first in a terminal, with the call and what to do", () => {
    expect(renderGate(gate([changed, accepted, unreached]), { color: false })).toMatchInlineSnapshot(`
      "Differs: 1 function behaves differently.
      Compared the working tree with 0123456789, the merge base with origin/main.

      src/orders.py:12: Behaviour changed
        \`total\` differs in the result.
        total([], {})
        before: 0
        after:  0.0

      src/mail.py: Not verified
        It did not load.

      src/orders.py:12: Behaviour changed (accepted)
        \`total\` differs in the result. Accepted by --accept tax.
        total([], {})
        before: 0
        after:  0.0

        differs     src/orders.py
        same        src/old.py → src/new.py (20 of 22 changed lines ran, cached)
        not source  README.md

      Restore the old behaviour. If the change is intended, accept it by name with --accept.
      Add a test that reaches the code to the base first, or review the code by hand.
      "
    `);
  });

  it("lists findings of one level by file, then by line", () => {
    const text = gateAnnotations(gate([changed, { ...changed, line: 2 }, { ...changed, file: "a.py" }]));
    expect(text.match(/[\w/]+\.py,line=\d+/g)).toEqual([
      "a.py,line=12",
      "src/orders.py,line=2",
      "src/orders.py,line=12",
    ]);
  });

  it.each([gateMarkdown, gateAnnotations, gateSarif, gateJunit])("carries the call in %o", (render) => {
    expect(render(gate([changed]))).toMatch(/total\(\[\], \{+\}+\).+before: 0.+after: {2}0\.0/s);
  });

  it("lets no text of a user's start a workflow command", () => {
    expect(renderGate(gate([oddFinding]), { color: false })).not.toMatch(/^\s*::|##\[|(?!\n)\p{Cc}/mu);
    const annotations = gateAnnotations(gate([oddFinding, accepted]));
    expect(annotations.split("\n")).toEqual([
      expect.stringMatching(/^::error file=源 a%2Cb%3Ac#\?%25\/<b>\\n%3A%3Ax.py,line=12,title=[^:,]+::.*%250A/),
      expect.stringMatching(/^::notice .*Accepted by --accept tax/),
      "",
    ]);
    expect(annotations).not.toContain("##[");
  });

  it("keeps names and code as text in Markdown, and stays within a step summary's size", () => {
    expect(marked.parse(gateMarkdown(gate([oddFinding])))).not.toMatch(/<b>|<a /);
    const long = "界".repeat(20_000);
    const huge = { ...changed, message: long, call: { source: long, before: long, after: long } };
    const text = gateMarkdown(gate(Array(500).fill(huge)));
    expect(Buffer.byteLength(text)).toBeLessThan(2 ** 20);
    expect(text).toContain("460 more findings");
  });

  it("writes SARIF that the official schema accepts", () => {
    const require = createRequire(createRequire(import.meta.url).resolve("@microsoft/jest-sarif"));
    const ajv = new (require("ajv"))({ schemaId: "auto", format: "full" });
    ajv.addMetaSchema(require("ajv/lib/refs/json-schema-draft-04.json"));
    const isValid = ajv.compile(require("./schemas/sarif-2.1.0-rtm.5.json"));
    for (const findings of [[], [changed, unreached, accepted, oddFinding]]) {
      isValid(JSON.parse(gateSarif(gate(findings))));
      expect(isValid.errors).toBeNull();
    }
    expect(isValid(JSON.parse(gateSarif(gate([{ ...changed, line: -1 }]))))).toBe(false);
    const [{ locations, message }] = results(oddFinding);
    expect(decodeURIComponent(locations[0].physicalLocation.artifactLocation.uri)).toBe(oddFinding.file);
    expect(message.text).toContain("\\[a\\](b) {{0}}");
  });

  it("keeps a fingerprint when lines move or the input changes, and gives no two findings the same", () => {
    const prints = (...findings: Finding[]) =>
      results(...findings).map(
        (one: { partialFingerprints: Record<string, string> }) => one.partialFingerprints.primaryLocationLineHash,
      );
    const moved = { ...changed, line: 90, message: "Other words.", call: { ...call, source: "total([1], {})" } };
    expect(prints({ ...changed, scope: "earlier" }, moved)[1]).toBe(prints(changed)[0]);
    expect(new Set(prints(changed, moved, accepted, unreached, { ...changed, file: "b.py" })).size).toBe(5);
  });

  it.each([
    ["differs", [oddFinding, changed, changed, accepted, unreached], 4, 0],
    ["unverified", [unreached], 1, 0],
    ["passed", [{ ...unreached, level: "note" }, accepted], 0, 1],
    ["failed", [], 1, 0],
    ["same", [], 0, 0],
  ] as const)("writes well-formed JUnit that agrees with the status %s", (status, findings, failures, skipped) => {
    const all = elements(gateJunit(gate([...findings], status)));
    const named = (name: string) => all.filter((one) => one.name === name);
    const names = new Set(named("testcase").map(({ attributes }) => `${attributes.classname} ${attributes.name}`));
    expect([named("failure").length, named("skipped").length]).toEqual([failures, skipped]);
    expect(all[1]?.attributes).toMatchObject({
      tests: `${names.size}`,
      failures: `${failures}`,
      skipped: `${skipped}`,
    });
  });
});
