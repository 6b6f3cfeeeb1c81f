import { show } from "./describe.ts";

/** What a public name looks like from outside. `Cart.add` is a method of instances, or of the class. */
export function interfaceOf(module: unknown, dotted: string): string {
  const [name = "", member] = dotted.split(".");
  const found: unknown = name === "" ? module : Object(module)[name];
  if (member === undefined) return name === "" || name in Object(module) ? show(found) : "missing";
  const { prototype = {} } = Object(found);
  return member in prototype ? "member" : member in Object(found) ? show(Object(found)[member]) : "missing";
}
