import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { strToU8, zipSync } from "fflate";
import iconv from "iconv-lite";
import { afterAll, expect, it, onTestFinished } from "vitest";
import { UsageError } from "../../src/run/errors.ts";
import { readDocument } from "../../src/skills/documents/index.ts";

const folder = mkdtempSync(join(tmpdir(), "documents-"));
afterAll(() => rmSync(folder, { recursive: true }));

function read(name: string, content: string | Uint8Array) {
  writeFileSync(join(folder, name), content);
  return readDocument(join(folder, name));
}

const text = "# 登录\n\n1. Password: 8-20 😀\n";
const marked = `\ufeff${text.replaceAll("\n", "\r\n")}`;

it.each([
  ["plain", Buffer.from(text)],
  ["with a BOM and CRLF", Buffer.from(marked)],
  ["as UTF-16LE", Buffer.from(marked, "utf16le")],
  ["as UTF-16BE", Buffer.from(marked, "utf16le").swap16()],
])("reads the same text saved %s", async (_, bytes) => {
  expect(await read("需求 1.md", bytes)).toEqual({ name: "需求 1.md", text });
});

it.each<[string, string | Uint8Array, RegExp]>([
  ["gbk.txt", iconv.encode("用户登录需求", "gbk"), /not UTF-8.*GBK.*Save it/],
  ["unmarked.txt", Buffer.from("login", "utf16le"), /not UTF-8/],
  ["old.docx", Buffer.from("d0cf11e0a1b11ae1", "hex"), /old Word \.doc/],
  ["a.pdf", "%PDF-1.7", /is a PDF/],
  ["blank.md", "\ufeff \r\n", /is empty/],
  ["renamed.docx", "words", /not a valid \.docx/],
  ["other.docx", zipSync({ a: strToU8("a") }), /not a valid \.docx/],
  ["cut.docx", "PK\x03\x04cut", /not a valid \.docx/],
  ["long.md", "a".repeat(500_001), /500,000 characters/],
  ["huge.md", Buffer.alloc(21 * 2 ** 20), /20 MB/],
])("refuses %s", async (name, content, message) => {
  const error = await read(name, content).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(UsageError);
  expect(error.message).toMatch(message);
});

it("refuses a missing file and a folder", async () => {
  await expect(readDocument(join(folder, "none.md"))).rejects.toThrow(/does not exist/);
  await expect(readDocument(folder)).rejects.toThrow(/not a file/);
});

it("reads a .docx with its headings, lists and tables, and its tracked changes accepted", async () => {
  const part = (root: string, xml: string) =>
    strToU8(`<w:${root} xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">${xml}</w:${root}>`);
  const run = (words: string) => `<w:r><w:t xml:space="preserve">${words}</w:t></w:r>`;
  const p = (runs: string, properties = "") => `<w:p><w:pPr>${properties}</w:pPr>${runs}</w:p>`;
  const cell = (words: string[], properties = "") =>
    `<w:tc><w:tcPr>${properties}</w:tcPr>${words.map((line) => p(run(line))).join("")}</w:tc>`;
  const numbered = '<w:numPr><w:ilvl w:val="0"/><w:numId w:val="1"/></w:numPr>';
  const body = [
    p(run("登录"), '<w:pStyle w:val="1"/>'),
    p(`${run("Lock after ")}<w:del><w:r><w:delText>3</w:delText></w:r></w:del><w:ins>${run("5")}</w:ins>`, numbered),
    p(run("a &lt; b"), numbered),
    `<w:tbl><w:tr>${cell(["Age"], '<w:vMerge w:val="restart"/>')}${cell(["18", "a|b"])}</w:tr>`,
    `<w:tr>${cell([""], "<w:vMerge/>")}${cell(["65"])}</w:tr><w:tr>${cell([""])}${cell(["x"])}</w:tr></w:tbl>`,
  ];
  const docx = zipSync({
    "word/document.xml": part("document", `<w:body>${body.join("")}</w:body>`),
    "word/styles.xml": part(
      "styles",
      '<w:style w:type="paragraph" w:styleId="1"><w:name w:val="heading 1"/></w:style>',
    ),
    "word/numbering.xml": part(
      "numbering",
      '<w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0"><w:numFmt w:val="decimal"/></w:lvl></w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>',
    ),
  });
  expect((await read("a.docx", docx)).text).toBe(
    "# 登录\n\n 1. Lock after 5\n 2. a < b\n\n| Age | 18<br>a\\|b |\n| Age | 65 |\n|  | x |",
  );
});

it("fetches the given URL and nothing that it links to", async () => {
  const asked: unknown[] = [];
  const server = createServer(({ url }, response) => {
    asked.push(url);
    if (url === "/old") response.writeHead(302, { location: "/page" }).end();
    else if (url === "/away") response.writeHead(302, { location: `http://localhost:${port}/elsewhere` }).end();
    else if (url !== "/page") response.writeHead(404).end();
    else {
      const page = '<h2>登录</h2><script src="/s">x()</script><p><a href="/more">More</a><img src="/i"></p>';
      response.writeHead(200, { "content-type": "text/html; charset=gbk" }).end(iconv.encode(page, "gbk"));
    }
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void server.close());
  const { port } = server.address() as AddressInfo;
  const site = `http://127.0.0.1:${port}`;
  expect((await readDocument(`${site}/old`)).text).toBe("## 登录\n\nMore [/more]");
  expect((await read("link.md", `${site}/linked`)).text).toBe(`${site}/linked`);
  await expect(readDocument(`${site}/away`)).rejects.toThrow(/another site/);
  await expect(readDocument(`${site}/gone?token=t`)).rejects.toThrow(/\/gone: the server answered 404/);
  expect(asked).toEqual(["/old", "/page", "/away", "/gone?token=t"]);
});
