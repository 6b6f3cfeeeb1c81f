import { UsageError } from "../../run/errors.ts";

export const maxBytes: number = 20 * 2 ** 20;
export const maxCharacters: number = 500_000;

export function tooLarge(label: string, limit: string = `${maxBytes / 2 ** 20} MB`): UsageError {
  return new UsageError(`${label} is too large: the limit is ${limit}. Split it into smaller documents.`);
}
