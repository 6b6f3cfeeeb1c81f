// A stand-in for an outside agent. It does not think: it hands in each guide's worked example, which was written for
// requirements.md. Asked for a revision, it adds the instruction to the wording of the items within the filter.
// Only a revision needs a package, `yaml`.
import { readFileSync, writeFileSync } from "node:fs";

const card = readFileSync(0, "utf8");
const artifact = process.env.XIYOU_ARTIFACT ?? "";
const instruction = card.match(/^The user's instruction: (.*)$/m)?.[1];
const isRevision = /^Mode: revision$/m.test(card);

const text = readFileSync(isRevision ? artifact : "guide/references/example.yaml", "utf8");
writeFileSync(artifact, isRevision && instruction ? await revised(text) : text);

/** @param {string} yaml @returns {Promise<string>} */
async function revised(yaml) {
  const scope = card.match(/only items (whose .*?)\. Keep/)?.[1] ?? "";
  if (!scope && instruction?.startsWith("Bring the artifact up to date")) return yaml;
  const bounds = [...scope.matchAll(/whose (\S+) is (.*?)(?= and whose |$)/g)];
  const { parse, stringify } = await import("yaml");
  const data = parse(yaml);
  for (const item of Object.values(data).flat()) {
    const field = ["title", "text", "suggestion", "response", "rule"].find((name) => item[name]);
    const isWithin = bounds.every(([, name, values]) =>
      [item[name]].flat().some((value) => values.split(" or ").includes(value)),
    );
    if (field && isWithin) item[field] += ` (${instruction})`;
  }
  return stringify(data);
}
