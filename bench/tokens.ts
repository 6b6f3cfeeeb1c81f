// npm run bench:tokens
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { getEncoding, type Tiktoken } from "js-tiktoken";
import { asset } from "../src/run/assets.ts";
import { number } from "../src/run/words.ts";
import { aider, type Contender, xiyou } from "./tokens/contenders.ts";
import { headerJob, type Job } from "./tokens/job.ts";
import { type ChatRequest, record } from "./tokens/recorder.ts";
import { install, outputOf, printTable, standardLibrary } from "./tools.ts";

const python: string = install(asset("bench/tokens/requirements.txt"), asset("node_modules/.cache/bench-aider"));
const job: Job = headerJob(standardLibrary(python));
const source: string = job.files[job.file] ?? "";
const tokenizer: Tiktoken = getEncoding("o200k_base");

const peer: string | undefined = /^aider-chat==.*/m.exec(outputOf([python, "-m", "pip", "freeze"]))?.[0];
console.log(`${peer}, ${outputOf([python, "--version"]).trim()}, ${number(source.split("\n").length - 1)} lines`);
const rows: string[][] = [];
const totals: number[] = [];
for (const contender of [xiyou(job, python), aider(job, python, "diff"), aider(job, python, "udiff")]) {
  const [first = 0, retry = 0] = (await requestsOf(contender)).map(tokensIn);
  totals.push(first + retry);
  rows.push([contender.name, ...[first, retry, first + retry].map((tokens) => number(tokens))]);
}
printTable(["Tool", "First call", "Retry", "Prompt tokens"], rows);
const share: number = (totals[0] ?? Number.NaN) / Math.min(...totals.slice(1));
console.log(`\nxiyou sends ${(100 * share).toFixed(1)}% of aider's lowest count. The target is at most 50%.`);
process.exitCode = share <= 0.5 ? 0 : 1;

/** A count means something only if the tool caught the fault, asked once more, and kept the sound version. */
async function requestsOf({ name, reply, run, result }: Contender): Promise<ChatRequest[]> {
  const [original, broken, sound] = job.versions;
  const folder = mkdtempSync(join(tmpdir(), "bench-"));
  try {
    for (const [path, text] of Object.entries(job.files)) writeFileSync(join(folder, path), text);
    const requests = await record([reply(original, broken), reply(broken, sound)], (url) => run(folder, url));
    if (requests.length !== 2) throw new Error(`${name} made ${requests.length} calls instead of 2.`);
    if (readFileSync(join(folder, result), "utf8") !== source.replace(original, () => sound))
      throw new Error(`${name} did not end with the sound rewrite.`);
    return requests;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

function tokensIn({ messages, tools = [] }: ChatRequest): number {
  const texts = messages.flatMap(({ content }) =>
    typeof content === "string" ? content : content.map(({ text }) => text),
  );
  return [...texts, ...tools.map((tool) => JSON.stringify(tool))].flatMap((text) => tokenizer.encode(text)).length;
}
