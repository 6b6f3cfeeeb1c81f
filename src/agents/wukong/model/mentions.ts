import { wordsIn } from "../../../run/words.ts";

/** A name that is also a plain word counts only when it is written as code, or is called a function. */
export function names(wish: string, name: string): boolean {
  if (!wordsIn(wish).has(name)) return false;
  const marked = [`\`${name}`, `${name}(`, `.${name}`, `${name} function`, `function ${name}`, `in ${name}`];
  return /_|[a-z][A-Z]/.test(name) || marked.some((each) => wish.includes(each));
}
