import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { number } from "../../reports/text.ts";

const pageSize: number = 50;

/** A titled list that shows its items a page at a time, and nothing when it has none. */
export function Rows<T>({
  title,
  items,
  children,
}: {
  title: string;
  items: T[];
  children(item: T): VNode;
}): VNode | null {
  const [limit, setLimit] = useState(pageSize);
  if (items.length === 0) return null;
  return (
    <section class="rows">
      <h2>
        {title} <small>{number(items.length)}</small>
      </h2>
      <ul>{items.slice(0, limit).map(children)}</ul>
      {items.length > limit && (
        <button type="button" onClick={() => setLimit(limit + pageSize)}>
          Show more
        </button>
      )}
    </section>
  );
}

/** Gives what is typed in lower case. */
export function Search({ label, onInput }: { label: string; onInput(words: string): void }): VNode {
  return (
    <input
      type="search"
      aria-label={label}
      placeholder={label}
      onInput={({ currentTarget }) => onInput(currentTarget.value.trim().toLowerCase())}
    />
  );
}
