import type { Artifacts, Case } from "../artifacts.ts";
import { labels } from "./labels.ts";

export interface Design extends Pick<Artifacts, "requirements" | "models" | "points"> {
  cases: Case[];
}

export interface Table {
  title: string;
  head: string[];
  rows: string[][];
}

/** A row to each step. Its case's id is on every row, and the case's other fields on the first. */
export function caseTable({ requirements, models, points, cases }: Design): Table {
  const say = labels[requirements.language];
  const rows = cases.flatMap((item) => {
    const served = points.points.filter(({ id }) => item.points.includes(id)).flatMap((point) => point.requirements);
    const before = [
      item.title,
      models.domains.find(({ id }) => id === item.domain)?.name ?? item.domain,
      item.priority,
      item.platforms.join(", ") || say.all,
      item.preconditions.join("\n"),
    ];
    const after = [[...new Set(served)], item.points, item.covers].map((ids) => ids.join(", "));
    return item.steps.map(({ action, expected }, index) => {
      const once = (cells: string[]): string[] => (index === 0 ? cells : cells.map(() => ""));
      return [item.id, ...once(before), String(index + 1), action, expected, ...once(after)];
    });
  });
  const head = [say.id, say.title, say.domain, say.priority, say.platforms, say.preconditions, say.step, say.action];
  return { title: say.cases, head: [...head, say.expected, say.requirements, say.points, say.covers], rows };
}

/** Where each point applies and, if the platforms differ, how. */
export function platformTables({ requirements, points }: Pick<Design, "requirements" | "points">): Table[] {
  const say = labels[requirements.language];
  const { platforms } = requirements;
  const columns = platforms.length > 0 ? platforms : [say.all];
  const matrix = points.points.map(({ id, title, layer, platforms: only }) => [
    id,
    title,
    say[layer],
    ...columns.map((platform) => (only.length === 0 || only.includes(platform) ? "✓" : "—")),
  ]);
  const differences = points.differences.map(({ id, aspect, behaviour, points: ids }) => [
    id,
    aspect,
    ...platforms.map((platform) => (Object.hasOwn(behaviour, platform) && behaviour[platform]) || "—"),
    ids.join(", "),
  ]);
  const reason = points.why_no_differences;
  return [
    { title: say.platformMatrix, head: [say.id, say.point, say.layer, ...columns], rows: matrix },
    differences.length === 0 && reason
      ? { title: say.differences, head: [say.whyNone], rows: [[reason]] }
      : { title: say.differences, head: [say.id, say.aspect, ...platforms, say.points], rows: differences },
  ].filter(({ rows }) => rows.length > 0);
}

/** A row to each point of each requirement. A requirement or point that leads nowhere keeps its row. */
export function traceability({ requirements, points, cases }: Design): Table {
  const say = labels[requirements.language];
  const rows = requirements.requirements.flatMap(({ id, text }) => {
    const own = points.points.filter((point) => point.requirements.includes(id));
    if (own.length === 0) return [[id, text, say.none, "", say.none]];
    return own.map((point) => {
      const ids = cases.filter((item) => item.points.includes(point.id)).map((item) => item.id);
      return [id, text, point.id, point.title, ids.join(", ") || say.none];
    });
  });
  return { title: say.traceability, head: [say.id, say.requirement, say.point, say.title, say.cases], rows };
}
