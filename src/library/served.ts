import { createGateGraph, createPinGraph, createRefactorGraph, createVerifyGraph } from "../index.ts";

// For langgraph.json. A server passes its own configuration to a factory, which these would take for options.
export const refactor = createRefactorGraph();
export const verify = createVerifyGraph();
export const pin = createPinGraph();
export const gate = createGateGraph();
