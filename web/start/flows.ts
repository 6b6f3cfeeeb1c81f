import type { Flow } from "../../src/queue/types.ts";

export const flows: { value: Flow; label: string; hint: string }[] = [
  { value: "simple", label: "Simple", hint: "The tests judge." },
  { value: "full", label: "Full", hint: "Adds a reviewer and an auditor." },
  { value: "advanced", label: "Advanced", hint: "Full, with top-tier models." },
];
