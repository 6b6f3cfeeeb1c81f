import { rules } from "../rewrite/rules/index.ts";
import { goals, selectRules } from "../rewrite/select-rules.ts";
import { type OutputFlags, printable, printResult } from "./output.ts";

const TITLES = { python: "Python", javascript: "JavaScript, TypeScript" } as const;

/** Explains the rules that `--rules` picks, or all of them. */
export function listRules(wishes: string[] | undefined, flags: OutputFlags): void {
  const chosen = selectRules(wishes, (message) => process.stderr.write(`warning: ${printable(message)}\n`));
  const listed = rules
    .filter(({ name }) => chosen.includes(name))
    .map((rule) => ({
      name: rule.name,
      family: rule.family,
      languages: rule.languages ?? ["python"],
      goals: goals.filter((goal) => goal.isServedBy(rule)).map(({ words }) => words),
      summary: rule.summary,
      ...rule.example,
    }));
  const indented = (code: string): string => code.trimEnd().replace(/^(?=.)/gm, "    ");
  const entries = listed.map(({ name, family, languages, goals, summary, before, after }) =>
    [
      `${name} (${family})\n  ${summary}\n  Languages: ${languages.map((each) => TITLES[each]).join(", ")}\n  Goals: ${goals.join(", ")}`,
      `  Before:\n${indented(before)}`,
      `  After:\n${indented(after)}`,
    ].join("\n\n"),
  );
  const usage = 'Pick by name, family or goal: xiyou refactor src --rules "guard-clause, remove duplication"';
  printResult({ status: "passed", ...{ rules: listed } }, [...entries, usage].join("\n\n\n"), flags);
}
