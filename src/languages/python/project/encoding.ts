/** PEP 263: a comment on line 1, or on line 2 if line 1 holds no code. */
const codingLine: RegExp = /^(?:[ \t\f]*(?:#[^\r\n]*)?(?:\r\n?|\n))??[ \t\f]*#[^\r\n]*?coding[:=][ \t]*([-\w.]+)/;

export function declaredEncoding(text: string): string {
  const name = codingLine.exec(text)?.[1]?.toLowerCase().replaceAll("_", "-") ?? "utf-8";
  // Python reads Emacs's "utf-8-unix" and "latin-1-dos" as the plain names.
  if (/^utf-?8(-|$)/.test(name)) return "utf-8";
  return /^(latin-1|iso-8859-1|iso-latin-1)(-|$)/.test(name) ? "latin1" : name;
}
