import { pathToFileURL } from "node:url";
import type { Finding, GateRecord } from "../../src/gate/types.ts";
import { about } from "../../src/run/about.ts";
import { sha256 } from "../../src/run/files.ts";
import * as facts from "./facts.ts";
import { rules } from "./rules.ts";

/** SARIF 2.1.0, with all that GitHub's code scanning requires beyond the standard. */
export function gateSarif(record: GateRecord): string {
  const { shard } = record.gate;
  const descriptors = Object.entries(rules).map(([id, { title, meaning, remedy }]) => ({
    id,
    shortDescription: { text: title },
    fullDescription: { text: meaning },
    help: { text: remedy },
  }));
  const run = {
    tool: { driver: { name: "xiyou", semanticVersion: about().version, rules: descriptors } },
    // An upload replaces the last one of its category, so each shard needs its own.
    automationDetails: { id: shard ? `xiyou-gate/${shard.index}-of-${shard.count}/` : "xiyou-gate/" },
    originalUriBaseIds: { "%SRCROOT%": { uri: pathToFileURL(`${record.root}/`).href } },
    results: facts
      .numbered(record)
      .map(({ finding, identity, ordinal }) => result(finding, `${sha256(identity).slice(0, 16)}:${ordinal}`)),
    properties: { status: record.status, base: record.gate.base.commit },
  };
  const log = { $schema: "https://json.schemastore.org/sarif-2.1.0.json", version: "2.1.0", runs: [run] };
  return `${JSON.stringify(log, null, 2)}\n`;
}

function result(finding: Finding, fingerprint: string): object {
  const { rule, level, file, scope, call, acceptedBy } = finding;
  const line = finding.line || 1;
  const physicalLocation = {
    artifactLocation: { uri: file.split("/").map(encodeURIComponent).join("/"), uriBaseId: "%SRCROOT%" },
    region: { startLine: line, startColumn: 1, endLine: line },
  };
  return {
    ruleId: rule,
    ruleIndex: Object.keys(rules).indexOf(rule),
    level,
    message: { text: literal(facts.explained(finding)) },
    locations: [{ physicalLocation, logicalLocations: scope ? [{ fullyQualifiedName: scope }] : undefined }],
    // GitHub reads no fingerprint of any other name.
    partialFingerprints: { primaryLocationLineHash: fingerprint },
    suppressions: acceptedBy ? [{ kind: "external", status: "accepted", justification: acceptedBy }] : undefined,
    properties: call && { call },
  };
}

/** In a message, `{0}` is a placeholder and `[text](target)` is a link. */
function literal(text: string): string {
  const unlinked = text.includes("](") ? text.replace(/[\\[\]]/g, "\\$&") : text;
  return unlinked.replace(/[{}]/g, "$&$&");
}
