const switches: RegExp = /^LANG(SMITH|CHAIN)_(TRACING|GATEWAY|VERBOSE|OTEL)/;

/** LangChain uploads or prints every run when it finds these. An inherited variable is not consent. */
export function tracingVariables(): string[] {
  return Object.keys(process.env).filter((name) => switches.test(name) && process.env[name] !== "false");
}

/** For the command line, whose process is its own. The library leaves the environment alone: see library/untraced.ts. */
export function forbidTracing(): void {
  for (const name of tracingVariables()) delete process.env[name];
}
