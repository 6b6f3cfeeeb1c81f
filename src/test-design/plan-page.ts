import type { Section } from "../../reports/document.ts";
import type { StepInput, StepOutput } from "../skills/types.ts";
import { artifactOf } from "./artifacts.ts";
import { labels } from "./render/labels.ts";
import { markdown, tableSection } from "./render/markdown.ts";
import { schedule } from "./schedule.ts";

const wording = {
  en: {
    plan: "Test plan",
    strategy: "Strategy",
    effort: "Effort",
    order: "Order",
    risks: "Risks",
    total: "Total",
    effortHead: ["Priority", "Minutes"],
    orderHead: ["No.", "Case", "Title", "Priority", "Minutes, on all its platforms"],
    riskHead: ["Risk", "Response"],
  },
  zh: {
    plan: "测试计划",
    strategy: "策略",
    effort: "工作量",
    order: "执行顺序",
    risks: "风险",
    total: "合计",
    effortHead: ["优先级", "分钟"],
    orderHead: ["序号", "用例", "标题", "优先级", "分钟（含各平台）"],
    riskHead: ["风险", "对策"],
  },
};

/** The plan for people to read, with its computed order and totals. */
export function renderPlan({ artifacts }: StepInput): StepOutput {
  const { title, language, platforms } = artifactOf(artifacts, "requirements");
  const { cases } = artifactOf(artifacts, "design");
  const plan = artifactOf(artifacts, "plan");
  const { rows, minutesByPriority, minutes } = schedule(plan, cases, platforms);
  const words = wording[language];
  const titles = new Map(cases.map((each) => [each.id, each.title]));
  const effort = [...Object.entries(minutesByPriority).sort(), [words.total, minutes]];
  const order = rows.map((row) => [row.order, row.case, titles.get(row.case), row.priority, row.minutes]);
  const risks = plan.risks.map(({ risk, response }) => [risk, response]);
  const sections: Section[] = [
    { title: words.strategy, blocks: [{ kind: "paragraph", text: plan.strategy }] },
    ...section(words.effort, words.effortHead, effort),
    ...section(words.order, words.orderHead, order),
    ...section(words.risks, words.riskHead, risks),
  ];
  return { files: { "plan.md": markdown(`${words.plan}${labels[language].colon}${title}`, sections) } };
}

function section(title: string, head: string[], rows: unknown[][]): Section[] {
  return rows.length > 0 ? [tableSection({ title, head, rows: rows.map((row) => row.map(String)) })] : [];
}
