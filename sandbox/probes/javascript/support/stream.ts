import { doubles } from "./describe.ts";

/** An iterator that can be read once. It shows how far it was read, and whether it was closed early. */
export function stream(items: unknown[], isAsync: boolean): Iterator<unknown> | AsyncIterator<unknown> {
  let [read, isClosed] = [0, false];
  const answer = (result: IteratorResult<unknown>): unknown => {
    doubles.set(made, `stream, ${read} read${isClosed ? ", closed" : ""}`);
    return isAsync ? Promise.resolve(result) : result;
  };
  const made = {
    next: () =>
      answer(
        isClosed || read === items.length ? { done: true, value: undefined } : { done: false, value: items[read++] },
      ),
    return(value: unknown) {
      isClosed ||= read < items.length;
      return answer({ done: true, value });
    },
    [isAsync ? Symbol.asyncIterator : Symbol.iterator]: () => made,
  } as Iterator<unknown>;
  doubles.set(made, "stream, 0 read");
  return made;
}
