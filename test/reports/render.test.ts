import { loadImage } from "@napi-rs/canvas";
import { parseMermaid } from "beautiful-mermaid";
import { marked } from "marked";
import { describe, expect, it } from "vitest";
import { renderReports } from "../../reports/index.ts";
import { counterexample, file, gap, record, sources, step } from "./records.ts";

async function render(rest = {}, texts = sources) {
  const files = await renderReports(record(rest), texts);
  const bytes = Object.fromEntries(files.map(({ path, bytes }) => [path, Buffer.from(bytes)]));
  const [markdown, html, guide] = ["restructuring-report.md", "report.html", "README.md"].map((at) => `${bytes[at]}`);
  return { bytes, markdown, html, guide };
}

const tags = (html) => html.match(/<\/?[a-z][a-z0-9]*/g);
const mermaid = (guide) => parseMermaid(marked.lexer(guide).find((token) => token.lang === "mermaid").text);

describe("the report", () => {
  it("opens with the verdict and what was not verified, and ends asking for review", async () => {
    const { markdown } = await render();
    const headings = markdown.match(/(?<=^## ).*/gm);
    expect(headings.slice(0, 4)).toEqual(["Verdict: Delivered", "What was not verified", "Steps", "Diff"]);
    expect(markdown).toMatch(/## Before release\n\n.*review this change before release/);
  });

  it.each([
    "kept, not reached by tests",
    "it changed the result's type",
    "+    if not order.items:",
    "20 of 22 (90%)",
    "14 of 16 (87%)",
    "33 → 26",
    "its branches share state",
    "shipping_cost(Order(items=[]), {})",
    "test_rates.py::test_live",
    "No comment was lost",
    "xiyou verify src/orders.py 'out dir/code/orders.py'",
  ])("says in both forms: %s", async (text) => {
    const { markdown, html } = await render();
    expect(markdown).toContain(text);
    expect(html).toContain(text);
  });

  it.each([
    ["delivered", "good"],
    ["same", "good"],
    ["passed", "good"],
    ["unchanged", "plain"],
    ["unverified", "warn"],
    ["differs", "bad"],
    ["needs-human", "bad"],
  ])("shows %s as %s, and claims full reach only for a pass", async (status, tone) => {
    const { html } = await render({ status, gaps: [], steps: [] });
    expect(html).toContain(`<header id="verdict" class="${tone}">`);
    expect(html.includes("Every changed line")).toBe(tone === "good");
  });

  it("never rounds coverage up to all", async () => {
    const tally = { reached: 999, total: 1000 };
    expect((await render({ changed: { lines: tally, branches: tally } })).markdown).toContain("999 of 1,000 (99%)");
  });

  it.each([
    ["none", { env: [], read: [], network: false }, "No sandbox"],
    ["landlock", { env: ["TOKEN"], read: [], network: true }, "widened by `--allow-network`, `--env TOKEN`"],
  ])("warns beside the verdict of the sandbox %s", async (backend, widening, warning) => {
    const { markdown } = await render({ sandbox: { backend, widening } });
    expect(markdown.split("## What was not verified")[0]).toContain(warning);
  });

  it("loads nothing from elsewhere", async () => {
    const { html } = await render();
    expect(html.match(/(src|href)="(?!#|data:)|url\(|@import|<script|<link/g)).toBeNull();
    expect(html.match(/src="data:image\/png/g)).toHaveLength(3);
  });

  it("folds 500 files away and bounds the diff", async () => {
    const paths = Array.from({ length: 500 }, (_, index) => `m${index}.py`);
    const each = (text) => Object.fromEntries(paths.map((path) => [path, text.repeat(50)]));
    const { html } = await render(
      { files: paths.map((path) => file(path)), steps: paths.map((file) => step({ file })), attempts: [] },
      { original: each("a\n"), result: each("b\n") },
    );
    expect(html).not.toContain("<details open");
    expect(html.match(/<tr class="(added|removed)"/g)).toHaveLength(10_000);
    expect(html.match(/Left out to keep this page small/g)).toHaveLength(400);
  });
});

describe("users' text", () => {
  const withText = (text) =>
    render(
      {
        summary: text,
        notes: [text],
        files: [file(text, text)],
        steps: [step({ file: text, scope: text, why: text })],
        gaps: [gap(99, { file: text, scope: text, reason: text })],
        counterexamples: [{ ...counterexample, file: text, call: text, before: text, after: text }],
        recheck: [{ purpose: text, command: [text] }],
      },
      { original: { [text]: "a\n" }, result: { [text]: `${text.replaceAll("\n", " ")}\n` } },
    );

  it.each([
    "<b>x</b></title></pre></details><!--",
    "a | b \\| c",
    "[x](y) ![x](y) *a* __init__ ~~b~~",
    "```",
    'a"] --> b["c %%{init}%%',
    "1. one\n\n# two\n---",
    "- \x1b[2J &amp;",
  ])("adds no markup: %j", async (text) => {
    const [plain, odd] = [await withText("plain"), await withText(text)];
    expect(tags(odd.html)).toEqual(tags(plain.html));
    expect(tags(marked.parse(odd.markdown))).toEqual(tags(marked.parse(plain.markdown)));
    expect(tags(marked.parse(odd.guide))).toEqual(tags(marked.parse(plain.guide)));
    expect([...mermaid(odd.guide).nodes.keys()]).toEqual([...mermaid(plain.guide).nodes.keys()]);
    expect(odd.html + odd.markdown + odd.guide).not.toContain("\x1b");
  });
});

it("draws the run's own path in the guide", async () => {
  const { nodes, edges } = mermaid((await render()).guide);
  expect(nodes.get("verdict").label).toBe("Delivered");
  expect(edges).toContainEqual(expect.objectContaining({ source: "judge", target: "rewrite", label: "1 rejected" }));
  expect(mermaid((await render({ workflow: "verify", status: "same" })).guide).nodes.has("rewrite")).toBe(false);
});

it("draws Chinese labels as characters, where boxes would all look alike", async () => {
  const chart = async (name) => (await render({ files: [file("m.py", name)] })).bytes["charts/complexity.png"];
  const [one, again, other] = [await chart("计算运费"), await chart("计算运费"), await chart("是否有货")];
  expect((await loadImage(one)).width).toBe(1320);
  expect(one.equals(again)).toBe(true);
  expect(one.equals(other)).toBe(false);
});
