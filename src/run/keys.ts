const looksLikeKey: RegExp = /(KEY|AUTH_TOKEN)$/i;

/** The variables that may hold the password of the queue's database. */
export const queueVariables: string[] = ["XIYOU_QUEUE_URL", "PGPASSWORD"];

/** The variables known to hold a model's key, whatever they are called. Choosing the models adds to them. */
export const keyVariables: Set<string> = new Set(["OPENAI_API_KEY", "ANTHROPIC_API_KEY", "XIYOU_API_KEY"]);

/** For the programs that xiyou starts outside the sandbox, such as git: this environment without keys and passwords. */
export function withoutKeys(env: NodeJS.ProcessEnv = process.env): NodeJS.ProcessEnv {
  return Object.fromEntries(
    Object.entries(env).filter(
      ([name]) => !looksLikeKey.test(name) && !keyVariables.has(name) && !queueVariables.includes(name),
    ),
  );
}
