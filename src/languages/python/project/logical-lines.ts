const tokens: RegExp =
  /("""|''')(?:\\[\s\S]|[^\\])*?\1|(["'])(?:\\\r?[\s\S]|[^\\\n])*?\2|#[^\r\n]*|\\\r?\n|[([{}\])]|\r\n?|\n/g;

/** For each line, from 0, the offsets of the whole statement or header that it is a part of. */
export function logicalLines(text: string): { start: number; end: number }[] {
  let current = { start: 0, end: text.length };
  const lines = [current];
  let depth = 0;
  for (const { 0: token, index } of text.matchAll(tokens)) {
    if ("([{".includes(token)) depth++;
    if (")]}".includes(token)) depth--;
    if (depth <= 0 && /^[\r\n]/.test(token)) {
      current.end = index + token.length;
      current = { start: current.end, end: text.length };
    }
    for (const _ of token.matchAll(/\r\n?|\n/g)) lines.push(current);
  }
  return lines;
}
