import { ModelFault, refuseRepeats } from "./fault.ts";

interface Transition {
  from: string;
  event: string;
  to: string;
}

interface Machine {
  initial: string;
  states: string[];
  transitions: Transition[];
}

interface TransitionCoverage {
  /** Each starts at the initial state. Together they take every transition. */
  paths: Transition[][];
  /** The invalid transitions: the events that a state has no transition for. */
  refused: { state: string; events: string[] }[];
}

/** A person follows each path by hand, so a path grows beyond this only to reach its first new transition. */
const comfortableLength: number = 10;
const maxTransitions: number = 500;

export function transitionCoverage(machine: Machine): TransitionCoverage {
  refuseUnsound(machine);
  const { initial, states } = machine;
  const spelling = ({ from, event }: Transition): string => JSON.stringify([from, event]);
  const transitions = machine.transitions.toSorted((a, b) => (spelling(a) < spelling(b) ? -1 : 1));
  const events = [...new Set(transitions.map(({ event }) => event))].sort();
  const taken = new Set(transitions.map(spelling));
  const refused = states.map((state) => ({
    state,
    events: events.filter((event) => !taken.has(spelling({ from: state, event, to: state }))),
  }));
  return { paths: coveringPaths(initial, transitions), refused: refused.filter(({ events }) => events.length > 0) };
}

function refuseUnsound({ initial, states, transitions }: Machine): void {
  if (transitions.length > maxTransitions)
    throw new ModelFault(`it has more than ${maxTransitions} transitions. Split it.`);
  refuseRepeats("state", states);
  const unknown = [...new Set([initial, ...transitions.flatMap(({ from, to }) => [from, to])])].filter(
    (state) => !states.includes(state),
  );
  if (unknown.length > 0)
    throw new ModelFault(...unknown.map((state) => `the state "${state}" is unknown. Add it to the states.`));
  const reached = routes(initial, transitions);
  const repeated = transitions.filter(
    ({ from, event }, index) => transitions.findIndex((other) => other.from === from && other.event === event) < index,
  );
  const faults = [
    ...states
      .filter((state) => !reached.has(state))
      .map((state) => `the state "${state}" is unreachable from "${initial}". Add a transition to it, or remove it.`),
    ...repeated.map(
      ({ from, event }) => `"${event}" leaves "${from}" twice. Put what tells them apart in the event's name.`,
    ),
  ];
  if (faults.length > 0) throw new ModelFault(...faults);
}

function coveringPaths(initial: string, transitions: Transition[]): Transition[][] {
  const left = new Set(transitions);
  const nearestLeft = (start: string): Transition[] | undefined => {
    for (const [state, route] of routes(start, transitions)) {
      const next = [...left].find(({ from }) => from === state);
      if (next) return [...route, next];
    }
    return undefined;
  };
  const paths: Transition[][] = [];
  while (left.size > 0) {
    const path: Transition[] = [];
    let leg = nearestLeft(initial);
    while (leg && (path.length === 0 || path.length + leg.length <= comfortableLength)) {
      path.push(...leg);
      for (const transition of leg) left.delete(transition);
      leg = nearestLeft((leg.at(-1) as Transition).to);
    }
    paths.push(path);
  }
  return paths;
}

/** The shortest route to each state that can be reached, nearest first. */
function routes(start: string, transitions: Transition[]): Map<string, Transition[]> {
  const found = new Map<string, Transition[]>([[start, []]]);
  for (const [state, route] of found) {
    for (const transition of transitions) {
      if (transition.from === state && !found.has(transition.to)) found.set(transition.to, [...route, transition]);
    }
  }
  return found;
}
