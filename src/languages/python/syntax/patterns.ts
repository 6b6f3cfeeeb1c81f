/**
 * Whether this string literal is sure to compile as a regular expression, with no warning.
 * It must keep to the syntax that Python and JavaScript share, where JavaScript's strict mode can check it.
 */
export function isSoundPattern(literal: string): boolean {
  const [, raw, , pattern] = /^(r?)(["'])((?:(?!\2)[^\\\n]|\\.)*)\2$/.exec(literal) ?? [];
  if (pattern === undefined || (!raw && pattern.includes("\\"))) return false;
  const groups = pattern.match(/\(\?P<\w+>/g) ?? [];
  const shared = pattern
    .replace(/\\(.)/g, (_, escaped: string) => {
      if (/[dDsSwWbBnrtfv]/.test(escaped)) return `\\${escaped}`;
      if (/[AZ]/.test(escaped)) return "\\B";
      return /[ -/:-@[-`{-~]/.test(escaped) ? `\\x${escaped.charCodeAt(0).toString(16)}` : "\\!";
    })
    .replace(/\(\?P<[a-z_]\w*>/gi, "(?:");
  const differs = /\(\?[^:=!]|\[\^?\]|\[[^\]]*(\[|--|&&|~~|\|\|)|\{[\d,]{9}/.test(shared);
  if (differs || new Set(groups).size < groups.length || /\[[^\]]*\(\?P/.test(pattern)) return false;
  try {
    return Boolean(new RegExp(shared, "u"));
  } catch {
    return false;
  }
}
