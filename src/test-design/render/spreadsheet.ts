import type { Row } from "write-excel-file/node";
import type { Table } from "./tables.ts";

/** Excel holds 32,767 UTF-16 units in a cell, and a character takes up to two. */
const cellful: RegExp = /.{1,16000}/gsu;
const maxCellLength: number = 32_767;

/** What XML cannot carry, and an underscore that would read as the start of an escape. */
const needsEscape: RegExp = /(?![\t\n])[\p{Cc}\p{Cs}\p{Noncharacter_Code_Point}\ufffd]|_(?=x[\dA-Fa-f]{4})/gu;

/** An .xlsx with a sheet to each table. Every cell is text, and stays text when someone edits it. */
export async function spreadsheet(tables: Table[]): Promise<Uint8Array> {
  const { default: writeXlsxFile } = await import("write-excel-file/node");
  const sheets = tables.map(({ title, head, rows }) => ({
    sheet: title,
    stickyRowsCount: 1,
    columns: head.map((_, column) => ({ width: widthOf([head, ...rows].map((row) => row[column] ?? "")) })),
    data: [cells(head, { fontWeight: "bold" }), ...rows.flatMap(continued).map((row) => cells(row))],
  }));
  return writeXlsxFile(sheets).toBuffer();
}

function cells(texts: string[], style: { fontWeight?: "bold" } = {}): Row {
  return texts.map((text) => ({
    type: String,
    value: escaped(text),
    format: "@",
    wrap: true,
    alignVertical: "top",
    ...style,
  }));
}

/** A text too long for its cell goes on in the rows below. */
function continued(row: string[]): string[][] {
  const parts = row.map((text) => (text.length > maxCellLength ? (text.match(cellful) ?? []) : [text]));
  const height = Math.max(...parts.map(({ length }) => length));
  return Array.from({ length: height }, (_, line) => parts.map((part) => part[line] ?? ""));
}

/** The format's own `_xHHHH_` escapes. The library would drop these characters. */
function escaped(text: string): string {
  // It also indexes texts in a plain object, and so loses "constructor". A NUL makes the key its own, and is dropped.
  if (text in {}) return `\0${text}`;
  const unit = (half: string): string => `_x${half.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}_`;
  return text.replace(needsEscape, (character) => character.split("").map(unit).join(""));
}

/** A Chinese character is as wide as two Latin ones. */
function widthOf(texts: string[]): number {
  const widest = texts.reduce((most, text) => Math.max(most, text.replace(/[\u2e80-\uffff]/g, "..").length), 6);
  return Math.min(widest + 2, 50);
}
