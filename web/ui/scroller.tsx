import type { ComponentChildren, VNode } from "preact";

/** A box that may overflow. It takes the focus, so that the arrow keys can scroll it. */
export function Scroller(props: { label: string; class: string; children: ComponentChildren }): VNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: Safari does not let the keyboard reach a scrolling box otherwise.
    <section class={props.class} aria-label={props.label} tabIndex={0}>
      {props.children}
    </section>
  );
}
