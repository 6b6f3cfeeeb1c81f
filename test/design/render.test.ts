import { strFromU8, unzipSync } from "fflate";
import { marked } from "marked";
import { SaxesParser } from "saxes";
import { expect, it } from "vitest";
import { renderCases, renderPoints, renderReview } from "../../src/test-design/render/index.ts";
import { spreadsheet } from "../../src/test-design/render/spreadsheet.ts";

const awkward = 'a|b "c"] <img src=x> %%{init}%% **中文**\n# d\x07';

function input(language = "en") {
  const about = { domain: "D1", priority: "P0" };
  const artifacts = {
    requirements: {
      title: "=1+1",
      language,
      platforms: ["iOS", "Web"],
      requirements: ["R1", "R2"].map((id) => ({ id, text: awkward, quote: "q", priority: "P0" })),
    },
    models: {
      domains: [{ id: "D1", name: "Login", requirements: ["R1"] }],
      models: [{ id: "M1", title: "Age", domain: "D1", requirements: ["R1"], kind: "boundary", min: 18 }],
    },
    points: {
      points: [{ ...about, id: "T1", title: "Open", requirements: ["R1"], layer: "entry", platforms: ["Web"] }],
      differences: [{ id: "X1", aspect: "Back", behaviour: { iOS: "swipe" }, points: ["T1"] }],
    },
    design: {
      cases: [
        {
          ...about,
          id: "C1",
          title: awkward,
          points: ["T1"],
          covers: ["M1.valid.18"],
          steps: [{ action: "007", expected: "1-2" }],
        },
      ],
    },
    review: { summary: "Fine.", findings: [] },
  };
  return { inputs: [], memory: [], artifacts };
}

function parsed(xml: string) {
  const found = { texts: [] as string[], topics: [] as string[] };
  const parser = new SaxesParser();
  parser.on("text", (text) => found.texts.push(text));
  parser.on("opentag", ({ name, attributes }) => name === "node" && found.topics.push(String(attributes.TEXT)));
  parser.write(xml).close();
  return found;
}

function cellTexts(workbook: Uint8Array) {
  const parts = unzipSync(workbook);
  const part = (name: string) => strFromU8(parts[`xl/${name}.xml`] as Uint8Array);
  const strings = parsed(part("sharedStrings")).texts.map((text) =>
    text.replace(/_x([\dA-F]{4})_/g, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16))),
  );
  return [...part("worksheets/sheet1").matchAll(/<c [^>]*t="s"[^>]*><v>(\d+)</g)].map(
    (match) => strings[Number(match[1])],
  );
}

it("keeps every cell as the text that it was", async () => {
  const texts = [
    "=1+1",
    "+1",
    "@a",
    "007",
    "1-2",
    "TRUE",
    " a\r\n\tb ",
    "\0\x1b\ufffd\ud800",
    "_x0041_",
    "_x0041\x07",
    "中文😀",
    "__proto__",
    "constructor",
    "$& <&>",
  ];
  expect(cellTexts(await spreadsheet([{ title: "T", head: texts, rows: [texts] }]))).toEqual([...texts, ...texts]);
});

it("carries on below when a text is too long for a cell", async () => {
  const long = `a${"😀".repeat(20_000)}`;
  const [, ...parts] = cellTexts(await spreadsheet([{ title: "T", head: ["h"], rows: [[long]] }]));
  expect(parts.map((part) => String(part).length <= 32_767)).toEqual([true, true]);
  expect(parts.join("")).toBe(long);
});

it("draws the cases as mind maps and a workbook", async () => {
  const { files = {} } = await renderCases(input());
  const title = `C1 P0 ${awkward.replace("\x07", "\\x07")}`;
  expect(parsed(String(files["cases.mm"])).topics).toEqual(["\u200b=1+1", "Login", "T1 Open", title, "1. 007", "1-2"]);
  const [first, ...nodes] = String(files["cases.mmd"]).trimEnd().split("\n");
  const labels = nodes.map((line) =>
    /^ +n\d+\["([^"\]<%*]+)"\]$/.exec(line)?.[1]?.replace(/#(\d+);/g, (_, code) => String.fromCharCode(code)),
  );
  expect([first, ...labels]).toEqual(["mindmap", "=1+1", "Login", "T1 Open", title.replace("\n", " ")]);
  expect(cellTexts(files["cases.xlsx"] as Uint8Array)).toEqual(expect.arrayContaining([awkward, "007", "1-2", "R1"]));
});

it("shows where points apply and how platforms differ", () => {
  const matrix = renderPoints(input("zh")).files?.["platform-matrix.md"];
  expect(matrix).toContain("| T1 | Open | 入口 | — | ✓ |");
  expect(matrix).toContain("| X1 | Back | swipe | — | T1 |");
});

it("traces requirements to cases, and counts what has none whatever the reviewer says", async () => {
  const { files = {} } = await renderReview(input());
  const html = await marked(String(files["traceability.md"]));
  expect([...html.matchAll(/<td>(.*)<\/td>/g)].map((match) => match[1]).filter((_, index) => index % 5 !== 1)).toEqual([
    "R1",
    "T1",
    "Open",
    "C1",
    "R2",
    "None",
    "",
    "None",
  ]);
  expect(html).not.toMatch(/<img|<strong/);
  expect(files["quality-report.md"]).toContain("Needs work");
  expect(files["quality-report.md"]).toContain("| Requirements | 1 / 2 | R2 |");
  expect(files["quality-report.md"]).toContain("| Computed items | 1 / 3 | M1.invalid.17, M1.valid.19 |");
});
