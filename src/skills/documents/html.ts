import { convert, type DomNode, type FormatCallback } from "html-to-text";

/** HTML as text that keeps its headings, lists and tables, marked as in Markdown. Nothing in it is fetched. */
export function htmlText(html: string): string {
  return convert(html, {
    wordwrap: false,
    limits: { maxDepth: 200 },
    formatters: { heading, table, picture },
    selectors: [
      ...[1, 2, 3, 4, 5, 6].map((level) => ({ selector: `h${level}`, format: "heading" })),
      ...["script", "style", "title", "template"].map((selector) => ({ selector, format: "skip" })),
      ...["s", "del"].map((selector) => ({
        selector,
        format: "inlineSurround",
        options: { prefix: "~~", suffix: "~~" },
      })),
      // Without the mark, 10<sup>3</sup> would read as 103.
      { selector: "sup", format: "inlineSurround", options: { prefix: "^", suffix: "" } },
      { selector: "a", options: { hideLinkHrefIfSameAsText: true, noAnchorUrl: true } },
      { selector: "img", format: "picture" },
      { selector: "ul", options: { itemPrefix: "- " } },
      { selector: "table", format: "table" },
    ],
  });
}

const heading: FormatCallback = (element, walk, builder): void => {
  builder.openBlock({ leadingLineBreaks: 2 });
  builder.addInline(`${"#".repeat(Number(element.name?.slice(1)))} `);
  walk(element.children, builder);
  builder.closeBlock({ trailingLineBreaks: 2 });
};

const picture: FormatCallback = ({ attribs }, _walk, builder): void => {
  if (attribs.alt) builder.addInline(`[picture: ${attribs.alt}]`);
};

/** One line to a row. A cell that spans rows is repeated in each, so that no value slips into another column. */
const table: FormatCallback = (element, walk, builder): void => {
  const above: { cell: DomNode; rowsLeft: number }[] = [];
  builder.openBlock({ leadingLineBreaks: 2 });
  walk(childrenNamed(element, /^caption$/), builder);
  const groups = [element, ...childrenNamed(element, /^t(head|body|foot)$/)];
  for (const row of groups.flatMap((group) => childrenNamed(group, /^tr$/))) {
    const cells = childrenNamed(row, /^t[dh]$/).flatMap((cell) => Array<DomNode>(span(cell, "colspan")).fill(cell));
    for (const [column, spanning] of above.entries()) if (spanning.rowsLeft > 0) cells.splice(column, 0, spanning.cell);
    builder.openBlock({ leadingLineBreaks: 1 });
    for (const [column, cell] of cells.entries()) {
      above[column] = { cell, rowsLeft: (above[column]?.rowsLeft || span(cell, "rowspan")) - 1 };
      builder.openBlock();
      walk(cell.children, builder);
      builder.closeBlock({
        blockTransform: (text) => `| ${text.trim().replaceAll("|", "\\|").replace(/\n+/g, "<br>")} `,
      });
    }
    builder.closeBlock({ trailingLineBreaks: 1, blockTransform: (text) => `${text.replaceAll("\n", "")}|` });
  }
  builder.closeBlock({ trailingLineBreaks: 2, blockTransform: (text) => text.replace(/\n+/g, "\n") });
};

function childrenNamed(element: DomNode, name: RegExp): DomNode[] {
  return element.children.filter((child) => name.test(child.name ?? ""));
}

function span(cell: DomNode, attribute: string): number {
  return Math.min(Math.max(Number.parseInt(cell.attribs[attribute], 10) || 1, 1), 100);
}
