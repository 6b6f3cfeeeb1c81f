import type { VNode } from "preact";
import type { Block } from "../../reports/document.ts";
import { visible } from "../../reports/text.ts";
import type { RunDetail } from "../../src/web/api.ts";
import { runFile } from "../client.ts";
import { Figures } from "../ui/figures.tsx";
import { Scroller } from "../ui/scroller.tsx";
import { Inline } from "../ui/text.tsx";

/** Draws the parts of a report. */
export function Blocks({ blocks, run }: { blocks: Block[]; run?: RunDetail }): VNode {
  return <>{blocks.map((block) => draw(block, run))}</>;
}

function draw(block: Block, run?: RunDetail): VNode | null {
  switch (block.kind) {
    case "paragraph":
      return (
        <p>
          <Inline line={block.text} />
        </p>
      );
    case "heading":
      return (
        <h3>
          <Inline line={block.text} />
        </h3>
      );
    case "callout":
      return (
        <p class={`callout ${block.tone}`}>
          <Inline line={block.text} />
        </p>
      );
    case "list":
      return (
        <ul>
          {block.items.map((line, index) => (
            <li key={index}>
              <Inline line={line} />
            </li>
          ))}
        </ul>
      );
    case "table":
      return <Table {...block} />;
    case "code":
      return <pre class={block.language === "sh" ? "command" : undefined}>{visible(block.text)}</pre>;
    case "figures":
      return <Figures figures={block.figures} />;
    case "chart": {
      const { path, title } = block.chart;
      return run?.charts.includes(path) ? <img class="chart" src={runFile(run.id, path)} alt={title} /> : null;
    }
    case "fold":
      return (
        <details open={block.open}>
          <summary>
            <Inline line={block.title} />
          </summary>
          <Blocks blocks={block.blocks} run={run} />
        </details>
      );
    // It has a view of its own, side by side.
    case "diff":
      return null;
  }
}

function Table({ head, rows }: Extract<Block, { kind: "table" }>): VNode {
  return (
    <Scroller class="table" label={head.join(", ")}>
      <table>
        <thead>
          <tr>
            {head.map((name) => (
              <th key={name} scope="col">
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((cells, row) => (
            <tr key={row}>
              {cells.map((line, column) => (
                <td key={column}>
                  <Inline line={line} />
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Scroller>
  );
}
