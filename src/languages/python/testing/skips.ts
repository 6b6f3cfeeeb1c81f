export function withSkips(text: string, reasons: Map<string, string>): string {
  const marked = text.replace(/^([ \t]*)(?:async )?def ([^\s(]+)\(/gm, (header, indent: string, name: string) =>
    reasons.has(name) ? `${indent}@unittest.skip(${JSON.stringify(reasons.get(name))})\n${header}` : header,
  );
  if (marked === text || /^import unittest$/m.test(marked)) return marked;
  return marked.replace(/^(?=import \w|from (?!__future__)\S+ import )/m, "import unittest\n");
}
