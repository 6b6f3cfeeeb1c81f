import type { ComponentChildren, VNode } from "preact";
import { useEffect } from "preact/hooks";
import { clip, visible } from "../../reports/text.ts";

const longestTitle: number = 200;

interface Props {
  title: string;
  /** A line under the title. */
  detail?: ComponentChildren;
  /** The view's actions. */
  children?: ComponentChildren;
}

/** Opens a view, and names the browser's tab after it. */
export function Heading({ title, detail, children }: Props): VNode {
  useEffect(() => {
    document.title = `${title} · xiyou`;
  }, [title]);
  return (
    <div class="heading spread">
      <div>
        <h1>{visible(clip(title, longestTitle))}</h1>
        {detail && <p class="soft">{detail}</p>}
      </div>
      <div class="actions">{children}</div>
    </div>
  );
}
