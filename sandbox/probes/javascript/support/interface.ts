import { show } from "./describe.ts";

/** What a public name looks like from outside. `Cart.add` is a method of instances, or of the class. */
export function interfaceOf(module: unknown, dotted: string): string {
  const [name = "", member] = dotted.split(".");
  const found: unknown = name === "" ? module : Object(module)[name];
  if (member === undefined) return name === "" || name in Object(module) ? outlined(found) : "missing";
  const { prototype = {} } = Object(found);
  return member in prototype ? "member" : member in Object(found) ? outlined(Object(found)[member]) : "missing";
}

/** The members of a public function or class are public names of their own. */
function outlined(value: unknown): string {
  return typeof value === "function" ? "<function>" : show(value);
}
