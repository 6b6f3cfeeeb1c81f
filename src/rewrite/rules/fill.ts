import { lineStart } from "../../languages/syntax/lines.ts";
import { fullEnd, standsAlone } from "../../languages/syntax/passage.ts";
import type { Binding } from "../../languages/syntax/scopes.ts";
import type { Assign, Expression, Loop } from "../../languages/syntax/tree.ts";
import { commentsIn, siblings } from "../../languages/syntax/walk.ts";
import type { Site } from "../rule.ts";
import type { Edit } from "../types.ts";

/** Puts one assignment of `value` where the loop was, or one `return` if the variable was only there to be returned. */
export function assignInstead(start: Assign, loop: Loop, variable: Binding, value: string, site: Site): Edit[] {
  const { source, scopes, print } = site;
  const { text } = source;
  const [next] = siblings(loop).after;
  const isOnlyReturned =
    next?.kind === "jump" &&
    next.form === "return" &&
    next.value?.kind === "name" &&
    scopes.bindingOf(next.value) === variable &&
    !start.annotation &&
    standsAlone(source, next) &&
    commentsIn(source, { start: loop.end, end: fullEnd(source, next) }).length === 0;
  const left = text.slice(start.start, (start.value as Expression).start);
  const statement = isOnlyReturned ? print.jump("return", value) : [{ text: left + value }];

  const end = fullEnd(source, start);
  const isAdjacent = text.slice(end, loop.start).trim() === "";
  const removal = {
    start: lineStart(text, start.start),
    end: isAdjacent ? lineStart(text, loop.start) : text.indexOf("\n", end) + 1,
    text: "",
  };
  return [removal, print.replace(loop, isOnlyReturned ? next : loop, statement)];
}
