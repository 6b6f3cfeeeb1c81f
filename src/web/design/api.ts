import type { Block } from "../../../reports/document.ts";
import type { PhaseRecord } from "../../skills/types.ts";
import type { Topic } from "../../test-design/render/mind-map.ts";

/** The routes of a skill's run, such as test design. Each POST replies with the `Design` as it then stands. */
export interface DesignRoutes {
  "GET /api/runs/:id/design": { reply: Design };
  /** `?path=` is one of a version's files. */
  "GET /api/runs/:id/design/view": { reply: FileView };
  "POST /api/runs/:id/design/run": { body: { tab: string } };
  "POST /api/runs/:id/design/reopen": { body: { tab: string } };
  "POST /api/runs/:id/design/complete": { body: { tab: string } };
  /** `filter` is such as "domain=D2, priority=P0". */
  "POST /api/runs/:id/design/revise": { body: { tab: string; phase: string; instruction: string; filter?: string } };
}

export interface Design {
  skill: string;
  goal?: string;
  isBusy: boolean;
  tabs: Tab[];
}

/** A group of phases. */
export interface Tab {
  name: string;
  status: PhaseRecord["status"];
  /** Why it cannot be worked on yet. */
  gate?: string;
  phases: PhaseRecord[];
}

/** With neither, the file can only be downloaded. */
export interface FileView {
  blocks?: Block[];
  tree?: Topic;
}
