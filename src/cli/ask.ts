import { createInterface, type Interface } from "node:readline";
import { isatty } from "node:tty";
import { styleText } from "node:util";
import { questionText } from "../goal/clarify-open.ts";
import type { Question } from "../goal/types.ts";
import { UsageError } from "../run/errors.ts";
import type { Reply, StepQuestion } from "../run/options.ts";
import { printable } from "./output.ts";

interface Asker {
  ask(question: StepQuestion): Promise<Reply>;
  approve(question: string): Promise<boolean>;
  answer(question: Question): Promise<string | undefined>;
  close(): void;
}

const replies: [RegExp, Reply][] = [
  [/^y(es)?$/, "take"],
  [/^no?$/, "leave"],
  [/^a(ll)?$/, "take-rest"],
  [/^q(uit)?$/, "leave-rest"],
];

const colors: Record<string, Parameters<typeof styleText>[0]> = { "+": "green", "-": "red", "@": "dim" };

/** Puts steps to the user on stderr, which leaves stdout to `--json`. Undefined without a terminal. */
export function openAsker(signal: AbortSignal): Asker | undefined {
  if (!isatty(0) || !isatty(2)) return undefined;
  let reader: Interface | undefined;
  let lines: AsyncIterator<string> | undefined;
  const nextLine = (): Promise<IteratorResult<string>> => {
    // The terminal edits the line itself, so Ctrl-C stays a signal. One reader keeps what was typed ahead.
    reader ??= createInterface({ input: process.stdin, terminal: false, signal });
    lines ??= reader[Symbol.asyncIterator]();
    return lines.next();
  };
  return {
    async approve(question: string): Promise<boolean> {
      process.stderr.write(`${question} Go on? [y/N] `);
      return /^y(es)?$/i.test((await nextLine()).value?.trim() ?? "");
    },
    async answer(question: Question): Promise<string | undefined> {
      process.stderr.write(`\n${printable(questionText(question))}\n> `);
      return (await nextLine()).value;
    },
    async ask(question: StepQuestion): Promise<Reply> {
      process.stderr.write(shown(question));
      for (;;) {
        process.stderr.write("Take this step? [y] yes  [n] no  [a] take all the rest  [q] leave all the rest: ");
        const { done, value } = await nextLine();
        if (done) {
          process.stderr.write("\n");
          throw new UsageError("No answer came. Go on from this step with: xiyou resume");
        }
        const [, reply] = replies.find(([typed]) => typed.test(value.trim().toLowerCase())) ?? [];
        if (reply) return reply;
      }
    },
    close: () => reader?.close(),
  };
}

function shown({ file, line, scope, rule, why, diff, position, total }: StepQuestion): string {
  const paint = (style: Parameters<typeof styleText>[0] | undefined, text: string): string =>
    style && process.stderr.hasColors()
      ? styleText(style, printable(text), { validateStream: false })
      : printable(text);
  const title = `Step ${position} of ${total}: ${rule} at ${file}:${line}${scope && `, in ${scope}`}`;
  const body = diff.map((each) => paint(colors[each.charAt(0)], each));
  return ["", paint("bold", title), printable(why), "", ...body, "", ""].join("\n");
}
