import type { VNode } from "preact";
import { visible } from "../../reports/text.ts";
import type { RunDetail } from "../../src/web/api.ts";
import { runFile } from "../client.ts";
import { Rows } from "../ui/rows.tsx";
import { Empty } from "../ui/states.tsx";

export function Files({ run }: { run: RunDetail }): VNode {
  if (run.files.length === 0) return <Empty title="This run left no files" />;
  return (
    <Rows title="In the work folder" items={run.files}>
      {(path) => (
        <li key={path} class="file">
          <a href={runFile(run.id, path)} download>
            {visible(path)}
          </a>
        </li>
      )}
    </Rows>
  );
}
