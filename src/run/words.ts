/** "1 file", "2 files". */
export function count(amount: number, one: string, many: string = `${one}s`): string {
  return `${number(amount)} ${amount === 1 ? one : many}`;
}

/** Not `toLocaleString`, whose first call costs more than a whole report. */
export function number(value: number): string {
  return String(value).replace(/\B(?=(\d{3})+$)/g, ",");
}

/** The first few of a list that may be long. */
export function someOf(items: string[], most: number = 3): string {
  const rest = items.length - most;
  return items.slice(0, most).join(", ") + (rest > 0 ? ` and ${rest} more` : "");
}

export function inDollars(amount: number): string {
  return `$${amount.toFixed(amount > 0 && amount < 1 ? 4 : 2)}`;
}

/** The pattern that matches exactly this text. */
export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

/** A Markdown fence that nothing in the text can close. */
export function fenceFor(text: string): string {
  return "`".repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2) + 1);
}

/** The identifiers and numbers in a text, of any language. */
export function wordsIn(text: string): Set<string> {
  return new Set(text.match(/[\p{ID_Continue}$]+/gu));
}

/** Matches `pattern` where it is no part of a longer name. `\b` would do, but it knows only ASCII. */
export function asWholeName(pattern: string, flags: string = ""): RegExp {
  return new RegExp(`(?<!\\p{ID_Continue})(?:${pattern})(?!\\p{ID_Continue})`, `u${flags}`);
}
