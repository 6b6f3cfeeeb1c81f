import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { type Action, request } from "../client.ts";

interface Props {
  label: string;
  /** What it acts on, for a screen reader, where a page has many such buttons. */
  subject?: string;
  path: string;
  body?: object;
  /** Set for what cannot be undone: the button then takes a second press, under these words. */
  confirm?: string;
  isPrimary?: boolean;
  action: Action;
  onDone(): void;
}

/** A button that posts to the server. */
export function Command({ label, subject, path, body = {}, confirm, isPrimary, action, onDone }: Props): VNode {
  const [isAsking, setAsking] = useState(false);
  const press = (): void => {
    const mustAsk = !!confirm && !isAsking;
    setAsking(mustAsk);
    if (!mustAsk) void action.run(() => request(path, body).finally(onDone));
  };
  return (
    <button
      type="button"
      class={isAsking ? "danger" : isPrimary ? "primary" : undefined}
      aria-disabled={action.isBusy}
      aria-live={confirm ? "polite" : undefined}
      onClick={press}
      onBlur={() => setAsking(false)}
      onKeyDown={({ key }) => key === "Escape" && setAsking(false)}
    >
      {isAsking ? confirm : label}
      {subject && <span class="unseen"> {subject}</span>}
    </button>
  );
}
