import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { visible } from "../../reports/text.ts";
import type { PhaseRecord } from "../../src/skills/types.ts";
import type { Topic } from "../../src/test-design/render/mind-map.ts";
import type { FileView } from "../../src/web/design/api.ts";
import { api, runFile, useLoaded } from "../client.ts";
import { Blocks } from "../result/blocks.tsx";
import { Await } from "../ui/states.tsx";
import { Status } from "../ui/status.tsx";

/** One phase: its status, and any file of any version. */
export function Artifact({ id, phase }: { id: string; phase: PhaseRecord }): VNode {
  const { name, status, summary, versions } = phase;
  const [number, setNumber] = useState(versions.at(-1)?.number);
  const [chosen, setChosen] = useState(0);
  const version = versions.find((each) => each.number === number);
  const path = version?.files[chosen] ?? version?.files[0];
  const changes = Object.entries(version?.changes ?? {}).filter(([, ids]) => ids.length > 0);
  return (
    <article class="card artifact" aria-label={name}>
      <div class="spread">
        <h2>
          {name} <Status status={status} />
        </h2>
        <div class="actions">
          {version?.files.map((file, index) => (
            <button key={file} type="button" aria-pressed={file === path} onClick={() => setChosen(index)}>
              {file.split("/").at(-1)}
            </button>
          ))}
          {versions.length > 1 && (
            <select
              aria-label={`Version of ${name}`}
              value={number}
              onChange={(event) => setNumber(Number(event.currentTarget.value))}
            >
              {versions.map((each) => (
                <option key={each.number} value={each.number}>
                  v{each.number}, {each.mode}
                </option>
              ))}
            </select>
          )}
        </div>
      </div>
      {status !== "complete" && summary && (
        <p class={status === "failed" ? "callout bad" : "soft"}>{visible(summary)}</p>
      )}
      {changes.length > 0 && (
        <p class="callout good">{visible(changes.map(([kind, ids]) => `${kind}: ${ids.join(", ")}`).join("\n"))}</p>
      )}
      {path ? <File id={id} path={path} /> : <p class="soft">Nothing has been made yet.</p>}
    </article>
  );
}

function File({ id, path }: { id: string; path: string }): VNode {
  const loaded = useLoaded<FileView>(`${api("runs", id, "design", "view")}?path=${encodeURIComponent(path)}`);
  return (
    <>
      <Await loaded={loaded}>
        {({ blocks, tree }) => (blocks ? <Blocks blocks={blocks} /> : tree && <Tree topics={[tree]} />)}
      </Await>
      <p>
        <a href={runFile(id, path)} download>
          Download {path.split("/").at(-1)}
        </a>
      </p>
    </>
  );
}

function Tree({ topics }: { topics: Topic[] }): VNode {
  return (
    <ul class="tree">
      {topics.map(({ text, children }) => (
        <li key={text}>
          {visible(text)}
          {children.length > 0 && <Tree topics={children} />}
        </li>
      ))}
    </ul>
  );
}
