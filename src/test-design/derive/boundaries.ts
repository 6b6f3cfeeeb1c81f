import { ModelFault } from "./fault.ts";

export interface Range {
  /** A number, or a date as YYYY-MM-DD. */
  min?: number | string | undefined;
  max?: number | string | undefined;
  /** At an open end, the limit itself is invalid. */
  min_open?: boolean | undefined;
  max_open?: boolean | undefined;
  /** In days, for dates. */
  step: number;
  measure?: "value" | "length" | undefined;
}

interface BoundaryValue {
  value: string;
  valid: boolean;
}

/** Counts in whole units, so that 0.1 + 0.2 is 0.3. */
interface Scale {
  units(limit: number | string): bigint;
  spell(units: bigint): string;
}

const dayMs: number = 86_400_000;

/** At each end: the last valid value, and one step to either side of it. In rising order. */
export function boundaryValues(range: Range): BoundaryValue[] {
  const scale = scaleOf(range);
  const step = scale.units(range.step);
  const least = range.min === undefined ? undefined : scale.units(range.min) + (range.min_open ? step : 0n);
  const greatest = range.max === undefined ? undefined : scale.units(range.max) - (range.max_open ? step : 0n);
  const exists = (units: bigint): boolean => range.measure !== "length" || units >= 0n;
  const isValid = (units: bigint): boolean => units >= (least ?? units) && units <= (greatest ?? units);
  const near = [least, greatest]
    .flatMap((end) => (end === undefined ? [] : [end - step, end, end + step]))
    .filter(exists);
  if (!near.some(isValid)) {
    throw new ModelFault(`no value is valid between min ${range.min} and max ${range.max}. Check the limits and step.`);
  }
  return [...new Set(near)]
    .sort((a, b) => Number(a - b))
    .map((units) => ({ value: scale.spell(units), valid: isValid(units) }));
}

function scaleOf({ min, max, step, measure }: Range): Scale {
  const limits = [min, max].filter((limit) => limit !== undefined);
  if (limits.length === 0) throw new ModelFault("a boundary needs a min, a max or both.");
  if (limits.every((limit) => typeof limit === "number")) {
    if (measure === "length" && ![...limits, step].every(Number.isInteger)) {
      throw new ModelFault("a length's limits and step must be whole numbers.");
    }
    return decimals(Math.max(0, ...[...limits, step].map((limit) => -scientific(limit).exponent)));
  }
  if (!limits.every(isDate) || !Number.isInteger(step) || step > 36_600) {
    throw new ModelFault("give both limits as numbers, or both as dates (YYYY-MM-DD) with a step of 1 to 36,600 days.");
  }
  return {
    units: (limit) => BigInt(typeof limit === "string" ? Date.parse(limit) / dayMs : limit),
    spell: (days) => new Date(Number(days) * dayMs).toISOString().replace(/^\+|T.*/g, ""),
  };
}

function decimals(places: number): Scale {
  return {
    units(limit): bigint {
      const { digits, exponent } = scientific(Number(limit));
      return digits * 10n ** BigInt(exponent + places);
    },
    spell(units): string {
      const digits = String(units < 0n ? -units : units).padStart(places + 1, "0");
      const whole = digits.slice(0, digits.length - places);
      const fraction = digits.slice(whole.length).replace(/0+$/, "");
      return `${units < 0n ? "-" : ""}${whole}${fraction && `.${fraction}`}`;
    },
  };
}

function scientific(value: number): { digits: bigint; exponent: number } {
  const [mantissa = "", power] = value.toExponential().split("e");
  const [whole, fraction = ""] = mantissa.split(".");
  return { digits: BigInt(whole + fraction), exponent: Number(power) - fraction.length };
}

/** `Date` would take 30 February for a day in March. */
function isDate(limit: number | string): boolean {
  return new Date(limit).toJSON() === `${limit}T00:00:00.000Z`;
}
