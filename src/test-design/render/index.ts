import type { StepInput, StepOutput } from "../../skills/types.ts";
import { artifactOf } from "../artifacts.ts";
import { labels } from "./labels.ts";
import { markdown, tableSection } from "./markdown.ts";
import { caseTree, freeMind, mermaid } from "./mind-map.ts";
import { qualityReport } from "./quality.ts";
import { spreadsheet } from "./spreadsheet.ts";
import { caseTable, type Design, platformTables, traceability } from "./tables.ts";

export function renderPoints({ artifacts }: StepInput): StepOutput {
  const requirements = artifactOf(artifacts, "requirements");
  const tables = platformTables({ requirements, points: artifactOf(artifacts, "points") });
  return { files: { "platform-matrix.md": markdown(requirements.title, tables.map(tableSection)) } };
}

export async function renderCases({ artifacts }: StepInput): Promise<StepOutput> {
  const design = designOf(artifacts);
  const tree = caseTree(design);
  const workbook = await spreadsheet([caseTable(design), ...platformTables(design)]);
  return { files: { "cases.mmd": mermaid(tree), "cases.mm": freeMind(tree), "cases.xlsx": workbook } };
}

export async function renderReview({ artifacts }: StepInput): Promise<StepOutput> {
  const design = designOf(artifacts);
  const { title, language } = design.requirements;
  const say = labels[language];
  const matrix = traceability(design);
  const quality = qualityReport(design, artifactOf(artifacts, "review"));
  return {
    files: {
      "traceability.md": markdown(title, [tableSection(matrix)]),
      "traceability.xlsx": await spreadsheet([matrix]),
      "quality-report.md": markdown(`${say.qualityReport}${say.colon}${title}`, quality),
    },
  };
}

function designOf(artifacts: StepInput["artifacts"]): Design {
  return {
    requirements: artifactOf(artifacts, "requirements"),
    models: artifactOf(artifacts, "models"),
    points: artifactOf(artifacts, "points"),
    cases: artifactOf(artifacts, "design").cases,
  };
}
