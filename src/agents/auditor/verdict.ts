export type Audit = { verdict: "approved" | "unreadable" } | { verdict: "revise"; reason: string };

const mostCharacters: number = 600;

/** An approval must open or close the answer, outside any quoted code, and any call to revise outweighs it. */
export function auditIn(answer: string): Audit {
  const words = answer.replace(/^[\s#]+/gm, "").replaceAll("**", "");
  const objection = /\b(?:REVISE|REJECT(?:ED)?)\b/.exec(words) ?? /^(?:revise|reject(?:ed)?)\b/im.exec(words);
  if (objection) {
    const after = words.slice(objection.index + objection[0].length).replace(/^[\s:.,—-]+/, "");
    const reason = (after || words.slice(0, objection.index)).replace(/\s+/g, " ").trim();
    return { verdict: "revise", reason: reason.slice(0, mostCharacters) || "No reason was given." };
  }
  const lines = words.trim().split(/\r?\n/);
  const approves = (line: string = ""): boolean => /^(?:verdict: *)?`?approved?`?(?:[.!]? *$|[.:] | [—-] )/i.test(line);
  return { verdict: approves(lines[0]) || approves(lines.at(-1)) ? "approved" : "unreadable" };
}

/** A change that was read in pieces is approved only if each of them was. */
export function together(audits: Audit[]): Audit {
  const reasons = audits.flatMap((audit) => (audit.verdict === "revise" ? audit.reason : []));
  if (reasons.length > 0) return { verdict: "revise", reason: reasons.join(" ") };
  const isApproved = audits.length > 0 && audits.every(({ verdict }) => verdict === "approved");
  return { verdict: isApproved ? "approved" : "unreadable" };
}
