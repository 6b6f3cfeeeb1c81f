export const SHARD_HINT: string = "Give a share from 1/N to N/N, such as 2/4.";

/** Undefined for what is no share. */
export function parseShard(text: string): { index: number; count: number } | undefined {
  const [index = 0, count = 0] = /^\d{1,4}\/\d{1,4}$/.test(text) ? text.split("/").map(Number) : [];
  return index >= 1 && index <= count ? { index, count } : undefined;
}
