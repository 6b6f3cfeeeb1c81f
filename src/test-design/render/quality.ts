import type { Section } from "../../../reports/document.ts";
import { type Artifacts, layers, type Point } from "../artifacts.ts";
import { derive } from "../derive/index.ts";
import { labels } from "./labels.ts";
import { tableSection } from "./markdown.ts";
import type { Design, Table } from "./tables.ts";

interface Coverage {
  what: string;
  total: number;
  uncovered: string[];
}

/** Every figure is counted from the artifacts. Only the summary and the findings are the reviewer's. */
export function qualityReport(design: Design, { summary, findings }: Artifacts["review"]): Section[] {
  const say = labels[design.requirements.language];
  const coverage = coverageOf(design);
  const isReady =
    coverage.every(({ uncovered }) => uncovered.length === 0) && findings.every(({ severity }) => severity !== "major");
  const tables: Table[] = [
    {
      title: say.coverage,
      head: ["", say.covered, say.uncovered],
      rows: coverage.map(({ what, total, uncovered }) => [
        what,
        `${total - uncovered.length} / ${total}`,
        uncovered.join(", ") || say.none,
      ]),
    },
    ...spread(design),
    {
      title: say.findings,
      head: [say.id, say.severity, say.about, say.problem, say.suggestion],
      rows: findings.map((item) => [item.id, say[item.severity], item.about.join(", "), item.problem, item.suggestion]),
    },
    {
      title: say.questions,
      head: [say.id, say.requirements, say.question, say.assumption],
      rows: design.requirements.questions.map((item) => [
        item.id,
        item.requirements.join(", "),
        item.question,
        item.assumption,
      ]),
    },
  ];
  return [
    {
      title: say.verdict,
      blocks: [isReady ? say.ready : say.notReady, summary].map((text) => ({ kind: "paragraph", text })),
    },
    ...tables.filter(({ rows }) => rows.length > 0).map(tableSection),
  ];
}

function coverageOf({ requirements, models, points, cases }: Design): Coverage[] {
  const say = labels[requirements.language];
  const tested = new Set(cases.flatMap((item) => item.points));
  const count = (what: string, all: { id: string }[], covered: Set<string>): Coverage => ({
    what,
    total: all.length,
    uncovered: all.map(({ id }) => id).filter((id) => !covered.has(id)),
  });
  const served = points.points.filter(({ id }) => tested.has(id)).flatMap((point) => point.requirements);
  return [
    count(say.requirements, requirements.requirements, new Set(served)),
    count(say.points, points.points, tested),
    count(
      say.computed,
      derive(models.models, requirements.language).items,
      new Set(cases.flatMap((item) => item.covers)),
    ),
  ];
}

function spread({ requirements, points, cases }: Design): Table[] {
  const say = labels[requirements.language];
  const casesOf = (some: Point[]): number =>
    cases.filter((item) => some.some(({ id }) => item.points.includes(id))).length;
  const byLayer = layers.map((layer) => {
    const own = points.points.filter((point) => point.layer === layer);
    const reason = points.skipped_layers.find((skipped) => skipped.layer === layer)?.reason ?? "";
    return [say[layer], String(own.length), String(casesOf(own)), reason];
  });
  const priorities = cases.map(({ priority }) => priority);
  const byPriority = [...new Set(priorities)]
    .sort()
    .map((level) => [level, String(priorities.filter((other) => other === level).length)]);
  return [
    { title: say.byLayer, head: [say.layer, say.points, say.cases, say.skipped], rows: byLayer },
    { title: say.byPriority, head: [say.priority, say.cases], rows: byPriority },
  ];
}
