/** LangChain uploads or prints every run when it finds these. An inherited variable is not consent. */
export function forbidTracing(): void {
  for (const name of Object.keys(process.env)) {
    if (/^LANG(SMITH|CHAIN)_(TRACING|GATEWAY|VERBOSE|OTEL)/.test(name)) delete process.env[name];
  }
}
