/** Ctrl-C, `kill`, and a terminal that closes. */
export const stopSignals: NodeJS.Signals[] = ["SIGINT", "SIGTERM", "SIGHUP"];
