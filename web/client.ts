import { useCallback, useEffect, useRef, useState } from "preact/hooks";

export interface Loaded<T> {
  data?: T;
  error?: string;
  reload(): void;
}

/** A GET, or a POST when there is a body. It throws the server's own words. */
export async function request<T>(path: string, body?: object): Promise<T> {
  const post = body && { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(path, post).catch(() => {
    throw new Error("The server does not answer. Is `xiyou serve` still running?");
  });
  const answer: unknown = await response.json().catch(() => undefined);
  if (response.ok) return answer as T;
  throw new Error((answer as { error?: string } | undefined)?.error ?? `The server answered ${response.status}.`);
}

/** Loads a path, and again every `everyMs` while the page is in sight. The last answer outlasts an error. */
export function useLoaded<T>(path: string, everyMs?: number): Loaded<T> {
  const [state, setState] = useState<{ path: string; data?: T; error?: string }>({ path });
  const [round, setRound] = useState(0);
  useEffect(() => {
    let isCurrent = true;
    let timer: number | undefined;
    const load = async (isFirst: boolean): Promise<void> => {
      if (isFirst || !document.hidden) {
        const news = await request<T>(path).then(
          (data) => ({ data, error: undefined }),
          (error: Error) => ({ error: error.message }),
        );
        if (!isCurrent) return;
        setState((last) => ({ ...(last.path === path && last), path, ...news }));
      }
      if (everyMs) timer = window.setTimeout(() => load(false), everyMs);
    };
    void load(true);
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [path, everyMs, round]);
  const reload = useCallback(() => setRound((count) => count + 1), []);
  return state.path === path ? { ...state, reload } : { reload };
}

export interface Action {
  /** Does nothing while an earlier call is under way. */
  run(work: () => Promise<unknown>): Promise<void>;
  isBusy: boolean;
  error?: string;
}

export function useAction(): Action {
  const [state, setState] = useState<Omit<Action, "run">>({ isBusy: false });
  const isUnderWay = useRef(false);
  const run = async (work: () => Promise<unknown>): Promise<void> => {
    if (isUnderWay.current) return;
    isUnderWay.current = true;
    setState({ isBusy: true });
    const error = await work().then(
      () => undefined,
      (thrown: Error) => thrown.message,
    );
    isUnderWay.current = false;
    setState({ isBusy: false, error });
  };
  return { ...state, run };
}

/** The address of a route, such as `api("runs", id, "cancel")`. */
export function api(...parts: string[]): string {
  return `/api/${parts.map(encodeURIComponent).join("/")}`;
}

export function runFile(id: string, path: string): string {
  return api("runs", id, "files", ...path.split("/"));
}
