export { gateAnnotations } from "./annotations.ts";
export { gateJunit } from "./junit.ts";
export { gateMarkdown } from "./markdown.ts";
export { gateSarif } from "./sarif.ts";
export { renderGate } from "./terminal.ts";
