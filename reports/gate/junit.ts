import type { Finding, GateRecord } from "../../src/gate/types.ts";
import { escapeHtml } from "../html.ts";
import { clip, oneLine, visible } from "../text.ts";
import * as facts from "./facts.ts";

interface TestCase {
  file: string;
  name: string;
  outcome: "failure" | "skipped" | "passed";
  message?: string;
  details?: string;
}

/** A case for each finding and each file that kept its behaviour. It has a failure exactly when the gate fails. */
export function gateJunit(record: GateRecord): string {
  const cases: TestCase[] = [
    ...facts.numbered(record).map(({ finding, ordinal }) => findingCase(finding, ordinal)),
    ...record.gate.files
      .filter(({ status }) => status === "same")
      .map(({ path }): TestCase => ({ file: path, name: "Behaves the same", outcome: "passed" })),
  ];
  const having = (outcome: TestCase["outcome"]): number => cases.filter((one) => one.outcome === outcome).length;
  const passes = record.status === "same" || record.status === "passed";
  // Readers take a report with no cases for a broken one.
  if (cases.length === 0 || (!passes && having("failure") === 0)) {
    cases.push({ file: ".", name: "Gate", outcome: passes ? "passed" : "failure", message: record.summary });
  }
  const totals = {
    name: "xiyou gate",
    tests: cases.length,
    failures: having("failure"),
    errors: 0,
    time: record.seconds,
  };
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites${attributes(totals)}>`,
    `  <testsuite${attributes({ ...totals, skipped: having("skipped") })}>`,
    ...cases.map(testCase),
    "  </testsuite>",
    "</testsuites>\n",
  ].join("\n");
}

function findingCase(finding: Finding, ordinal: number): TestCase {
  const unchecked = finding.rule === "unverified" ? "skipped" : "passed";
  return {
    file: finding.file,
    // GitLab shows only the first case of a name.
    name: `${facts.title(finding)}${finding.scope ? `: ${finding.scope}` : ""}${ordinal > 1 ? ` (${ordinal})` : ""}`,
    outcome: facts.blocks(finding) ? "failure" : unchecked,
    message: facts.sentence(finding),
    details: `${oneLine(facts.where(finding))}: ${facts.explained(finding)}`,
  };
}

function testCase({ file, name, outcome, message = "", details = message }: TestCase): string {
  const tag = outcome === "passed" ? "system-out" : outcome;
  const own = outcome === "passed" ? "" : attributes({ message: clip(message, 1000) });
  const body = details && `<${tag}${own}>${xml(details)}</${tag}>`;
  return `    <testcase${attributes({ classname: file, name, file })}>${body}</testcase>`;
}

function attributes(values: Record<string, string | number>): string {
  return Object.entries(values)
    .map(([name, value]) => ` ${name}="${xml(oneLine(String(value))).replaceAll('"', "&quot;")}"`)
    .join("");
}

/** XML cannot hold control characters, lone surrogates, U+FFFE or U+FFFF, even as references. */
function xml(text: string): string {
  return escapeHtml(visible(text)).replace(/[\p{Cs}\ufffe\uffff]/gu, (unit) => `\\u${unit.charCodeAt(0).toString(16)}`);
}
