export const durationAdvice: string = "Give a time of up to a day, such as 10s or 2m.";

/** "500ms", "10s", "20m" or "1h", in milliseconds. A bare number is seconds. */
export function millisecondsIn(text: string): number | undefined {
  const [, amount, unit = "s"] = /^(\d+(?:\.\d+)?)(ms|s|m|h)?$/.exec(text) ?? [];
  const milliseconds = Number(amount) * ({ ms: 1, s: 1000, m: 60_000, h: 3_600_000 }[unit] ?? 0);
  return milliseconds > 0 && milliseconds <= 24 * 3_600_000 ? milliseconds : undefined;
}

/** To a tenth, as records hold it. */
export function inSeconds(milliseconds: number): number {
  return Math.round(milliseconds / 100) / 10;
}
