import { Slot } from "../slots.ts";
import type { CallSite, Evidence } from "./library.ts";

const KEEPS_TEXT =
  /^([lr]?strip|lower|upper|title|capitalize|casefold|swapcase|removeprefix|removesuffix|expandtabs|translate|replace)$/;
const SEARCHES =
  /^([lr]?strip|r?split|r?partition|r?find|r?index|count|startswith|endswith|remove(prefix|suffix)|replace)$/;
const MATCHES = /^(match|search|fullmatch|findall|finditer|sub|subn)$/;

/** What a call of a built-in type's method says of its receiver and arguments. Returns the result's slot. */
export function methodCall(on: Slot, name: string, site: CallSite, evidence: Evidence): Slot | undefined {
  const [first = new Slot(), second = new Slot()] = site.args;
  if (MATCHES.test(name) || (name === "split" && on.marks.has("is pattern"))) {
    if (!on.marks.has("is pattern")) return undefined;
    evidence.mark(evidence.use(name.startsWith("sub") ? second : first, "textual"), "pattern");
    return new Slot();
  }
  return (
    textMethod(on, name, site, evidence) ?? mapMethod(on, name, site, evidence) ?? otherMethod(on, name, site, evidence)
  );
}

function textMethod(on: Slot, name: string, { args }: CallSite, evidence: Evidence): Slot | undefined {
  const [first, second] = args;
  if (first && SEARCHES.test(name)) {
    for (const sought of [first, first.parts.get("item")]) {
      for (const { kind, atom } of sought?.kin.constants.values() ?? []) {
        if (kind !== "text" && kind !== "bytes") continue;
        on.kin.fragments.add(String(atom));
        if (kind === "bytes") evidence.use(on, "is bytes");
      }
    }
    if (!/index|count|replace/.test(name) && !first.parts.has("item")) evidence.use(first, "textual");
    if (name === "replace" && second) evidence.use(on, "textual");
  }
  if (KEEPS_TEXT.test(name)) return new Slot().like(on);
  if (/^([lr]just|center|zfill)$/.test(name)) {
    if (first) evidence.use(first, "whole");
    return new Slot().like(on);
  }
  if (/^(r?split|splitlines|r?partition)$/.test(name)) {
    if (name === "splitlines") on.kin.fragments.add("\n");
    else if (!first) on.kin.fragments.add(" ");
    const pieces = evidence.use(new Slot(), "is list");
    const piece = pieces.part("item").like(on);
    for (const position of ["#0", "#1", "#2"]) pieces.part(position).unify(piece);
    return pieces;
  }
  if (name === "join" && first) {
    evidence.use(evidence.itemOf(first), on.kin.uses.has("is bytes") ? "is bytes" : "textual");
    return evidence.use(new Slot(), on.kin.uses.has("is bytes") ? "is bytes" : "is text");
  }
  if (name === "index" && first) on.part("member").unify(evidence.mark(first, "sought"));
  if (/^(r?find|r?index|count)$/.test(name)) return evidence.use(new Slot(), "is int");
  if (name === "format" || name === "decode" || name === "strftime") return evidence.use(new Slot(), "is text");
  return name === "encode" ? evidence.use(new Slot(), "is bytes") : undefined;
}

function mapMethod(on: Slot, name: string, { args, texts }: CallSite, evidence: Evidence): Slot | undefined {
  const [key, fallback] = args;
  if (name === "get" || name === "setdefault" || (name === "pop" && (texts[0] !== undefined || fallback))) {
    if (texts[0] === undefined && key) on.part("key").unify(evidence.usesAsKey(key));
    if (name === "pop") evidence.use(on, "field");
    const found = texts[0] === undefined ? on.part("value") : on.part(`[${texts[0]}]`);
    evidence.mark(found, name === "pop" && !fallback ? "required" : "optional");
    return found.unify(fallback);
  }
  if (name !== "items" && name !== "keys" && name !== "values") return undefined;
  const view = new Slot();
  const item = view.part("item");
  if (name === "items") {
    item.part("#0").unify(on.part("key"));
    item.part("#1").unify(on.part("value"));
  } else item.unify(on.part(name === "keys" ? "key" : "value"));
  evidence.mark(on, "open");
  return view;
}

function otherMethod(on: Slot, name: string, { args, keywords }: CallSite, evidence: Evidence): Slot | undefined {
  const last = args.at(-1) ?? new Slot();
  if (name === "add" || name === "discard") evidence.mark(evidence.usesAsKey(last), "sought");
  if (/^(append|appendleft|add|insert|remove|discard)$/.test(name)) on.part("item").unify(last);
  else if (name === "update") on.unify(last);
  else if (/^(extend|union|intersection|difference|issubset|issuperset|isdisjoint)$/.test(name)) {
    on.part("item").unify(evidence.itemOf(last));
    return name === "extend" ? new Slot() : on;
  } else if (name === "sort") {
    const key = keywords.get("key");
    key?.part("(0)").unify(on.part("item"));
    evidence.use(key ? key.part("()") : on.part("item"), "ordered");
  } else if (name === "pop" || name === "popleft") return on.part("item");
  else if (name === "copy") return on;
  else if (name === "readlines") return on;
  else if (name === "read" || name === "readline" || name === "read_text") return on.part("item");
  else if (name === "write") on.part("written").like(last);
  else if (name === "quantize") return new Slot().like(on);
  else return undefined;
  return new Slot();
}
