/** What is wrong with a test model, in words that its author can act on. */
export class ModelFault extends Error {
  readonly faults: string[];

  constructor(...faults: string[]) {
    super(faults.join("\n"));
    this.faults = faults;
  }
}

export function refuseRepeats(what: string, names: string[]): void {
  const repeated = names.find((name, index) => names.indexOf(name) < index);
  if (repeated !== undefined) throw new ModelFault(`the ${what} "${repeated}" is listed twice. Keep one.`);
}
