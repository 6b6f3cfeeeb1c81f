import type { ComponentChildren, VNode } from "preact";
import type { Loaded } from "../client.ts";
import { Prose } from "./text.tsx";

/** Shows the data once it is there, and any error above it. */
export function Await<T>({ loaded, children }: { loaded: Loaded<T>; children: (data: T) => ComponentChildren }): VNode {
  const { data, error, reload } = loaded;
  return (
    <>
      <Problem error={error}>
        <button type="button" onClick={reload}>
          Try again
        </button>
      </Problem>
      {data !== undefined && children(data)}
      {data === undefined && !error && (
        <p class="loading" role="status">
          Loading…
        </p>
      )}
    </>
  );
}

export function Problem({ error, children }: { error?: string; children?: ComponentChildren }): VNode | null {
  if (!error) return null;
  return (
    <div class="callout bad spread" role="alert">
      <span>
        <Prose text={error} />
      </span>
      {children}
    </div>
  );
}

export function Empty({ title, children }: { title: string; children?: ComponentChildren }): VNode {
  return (
    <div class="empty">
      <h2>{title}</h2>
      {children}
    </div>
  );
}
