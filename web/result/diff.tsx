import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { number, visible } from "../../reports/text.ts";
import type { Gap } from "../../src/explore/types.ts";
import type { FileDiff, RunDetail } from "../../src/web/api.ts";
import { api, useLoaded } from "../client.ts";
import { Scroller } from "../ui/scroller.tsx";
import { Await, Empty } from "../ui/states.tsx";
import { pairsOf, type Side } from "./pairs.ts";

/** Later files, and longer ones, start folded and are drawn when they are opened. */
const openFiles: number = 5;
const openLines: number = 1000;
const signs: Record<Side["kind"], string> = { context: "", removed: "−", added: "+" };

export function Diffs({ run }: { run: RunDetail }): VNode {
  const loaded = useLoaded<{ files: FileDiff[] }>(api("runs", run.id, "diff"));
  const gaps = run.record && "gaps" in run.record ? run.record.gaps : [];
  return (
    <Await loaded={loaded}>
      {({ files }) =>
        files.length === 0 ? (
          <Empty title="This run has no changes to show" />
        ) : (
          files.map((file, index) => <File key={file.path} file={file} gaps={gaps} isEarly={index < openFiles} />)
        )
      }
    </Await>
  );
}

function File({ file, gaps, isEarly }: { file: FileDiff; gaps: Gap[]; isEarly: boolean }): VNode {
  const lines = file.hunks.flatMap((hunk) => hunk.lines);
  const [isOpen, setOpen] = useState(isEarly && lines.length <= openLines);
  const marked = (sign: string): string => number(lines.filter((line) => line.startsWith(sign)).length);
  return (
    <details open={isOpen} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        <code>{visible(file.path)}</code> <span class="badge good">+{marked("+")}</span>{" "}
        <span class="badge bad">−{marked("-")}</span>
      </summary>
      {isOpen && <SideBySide file={file} gaps={gaps.filter((gap) => gap.file === file.path)} />}
    </details>
  );
}

function SideBySide({ file, gaps }: { file: FileDiff; gaps: Gap[] }): VNode {
  const unreached = (version: Gap["version"]): Set<number> =>
    new Set(gaps.filter((gap) => gap.version === version).map((gap) => gap.line));
  const [inOriginal, inCandidate] = [unreached("original"), unreached("candidate")];
  return (
    <Scroller class="diff" label={`Changes to ${file.path}`}>
      <table>
        <colgroup>
          <col class="numbers" />
          <col />
          <col class="numbers" />
          <col />
        </colgroup>
        <thead>
          <tr>
            <th colSpan={2}>Before</th>
            <th colSpan={2}>After</th>
          </tr>
        </thead>
        {file.hunks.map((hunk) => (
          <tbody key={hunk.oldStart}>
            {pairsOf(hunk).map(({ before, after }) => (
              <tr key={`${before?.number} ${after?.number}`}>
                <Half side={before} unreached={inOriginal} />
                <Half side={after} unreached={inCandidate} />
              </tr>
            ))}
          </tbody>
        ))}
      </table>
    </Scroller>
  );
}

function Half({ side, unreached }: { side?: Side; unreached: Set<number> }): VNode {
  if (!side) return <td class="absent" colSpan={2} />;
  return (
    <>
      <td class={`number ${side.kind}`}>
        {side.number}
        <span>{signs[side.kind]}</span>
      </td>
      <td class={side.kind}>
        {visible(side.text)}
        {unreached.has(side.number) && <span class="badge warn">not reached</span>}
      </td>
    </>
  );
}
