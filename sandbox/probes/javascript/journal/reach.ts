import vm from "node:vm";
import { record, runningTest, settings } from "./record.ts";
import { runningVitestTest } from "./vitest.ts";

/** Answers the calls of instrumented files, and records which test reached each of their points. */
export function traceReach(): void {
  if (settings.traced.length === 0) return;
  const tracers = Object.fromEntries(settings.traced.map((file, index) => [`$xy${index}`, { value: tracerOf(file) }]));
  Object.defineProperties(globalThis, tracers);
  // Jest and jsdom give each test file globals of its own.
  const { createContext } = vm;
  vm.createContext = (...args) => Object.defineProperties(createContext(...args), tracers);
}

function tracerOf(file: string): object {
  const lastReachedBy = new Map<number, string>();
  const h = (point: number): void => {
    const id = runningVitestTest() ?? runningTest();
    if (id === undefined || lastReachedBy.get(point) === id) return;
    lastReachedBy.set(point, id);
    record({ event: "reached", id, arc: [file, 0, point] });
  };
  const b = <Value>(point: number, value: Value): Value => {
    h(value ? point : point + 1);
    return value;
  };
  // The other calls only guide the search.
  const handBack = (...args: unknown[]): unknown => args[args.length - 1];
  return new Proxy({ h, b }, { get: (known, name) => Reflect.get(known, name) ?? handBack });
}
