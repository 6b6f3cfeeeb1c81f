import type { Py } from "../../probing/usage/tree.ts";
import { attribute, call, constant, method, named, presence } from "./usage-nodes.ts";

/** Methods that say the same of their receiver as the usage tree's method of that name. */
const METHODS: Record<string, string> = {
  push: "append",
  unshift: "append",
  pop: "pop",
  shift: "pop",
  splice: "sort",
  reverse: "reverse",
  indexOf: "index",
  lastIndexOf: "index",
  includes: "index",
  trim: "strip",
  trimStart: "strip",
  trimEnd: "strip",
  toLowerCase: "lower",
  toUpperCase: "upper",
  toLocaleLowerCase: "lower",
  toLocaleUpperCase: "upper",
  startsWith: "startswith",
  endsWith: "endswith",
  split: "split",
  replace: "replace",
  replaceAll: "replace",
  padStart: "rjust",
  padEnd: "ljust",
  normalize: "casefold",
  localeCompare: "casefold",
};
const FUNCTIONS: Record<string, string> = {
  parseInt: "int",
  "Number.parseInt": "int",
  parseFloat: "float",
  "Number.parseFloat": "float",
  Number: "float",
  BigInt: "BigInt",
  isFinite: "math.isnan",
  String: "str",
  encodeURIComponent: "str",
  decodeURIComponent: "re.escape",
  Boolean: "bool",
  isNaN: "math.isnan",
  "Number.isNaN": "math.isnan",
  "Number.isFinite": "math.isnan",
  "Number.isInteger": "math.isnan",
  "Math.floor": "math.floor",
  "Math.ceil": "math.floor",
  "Math.trunc": "math.floor",
  "Math.round": "math.floor",
  "Math.sqrt": "math.sqrt",
  "Math.pow": "math.pow",
  "Math.abs": "abs",
  "Math.min": "min",
  "Math.max": "max",
  "Math.random": "random.random",
  "Date.now": "random.randrange",
  "Date.parse": "date.fromisoformat",
  "JSON.parse": "json.loads",
  "JSON.stringify": "json.dumps",
  "Array.from": "list",
  Set: "set",
  Map: "defaultdict",
  structuredClone: "deepcopy",
};
const VIEWS: Record<string, string> = { "Object.keys": "keys", "Object.values": "values", "Object.entries": "items" };

/** A call of one of the language's own functions, by what it asks of its arguments. */
export function globalCall(name: string, args: Py[]): Py | undefined {
  const [first = constant(undefined), second = constant(undefined)] = args;
  // `Math.round(price * 100)` keeps some of the decimals of `price`.
  if (FUNCTIONS[name] === "math.floor" && first.op === "Mult" && first.left && first.right?.kind === "int")
    return call(named("math.floor"), [{ ...first, left: call(named("round"), [first.left]) }]);
  if (Object.hasOwn(FUNCTIONS, name)) return call(named(FUNCTIONS[name] ?? ""), args);
  if (Object.hasOwn(VIEWS, name)) return method(first, VIEWS[name] ?? "");
  if (name === "Date")
    return { type: "IfExp", test: { type: "Tuple", elts: args }, left: call(named("datetime.now"), []) };
  if (name === "Promise.resolve" || name === "resolve") return { type: "Await", value: first };
  if (/^Promise\.(all|allSettled|race|any)$/.test(name)) return { type: "Await", value: itemOf(first) };
  if (/^set(Timeout|Interval)$/.test(name))
    return { type: "Tuple", elts: [call(first, []), call(named("chr"), [second])] };
  if (name === "Object.assign" || name === "Object.freeze") return { type: "BoolOp", op: "Or", values: args };
  return /(^|\.)(read|write|append)File(Sync)?$|\.existsSync$/.test(name) ? call(named("open"), [first]) : undefined;
}

/** A call of a method that arrays, strings, dates or promises have. */
export function builtinMethod(on: Py, name: string, args: Py[]): Py | undefined {
  const [first = constant(undefined), second] = args;
  if (Object.hasOwn(METHODS, name)) return method(on, METHODS[name] ?? "", name === "splice" ? [] : args);
  if (/^(map|flatMap|forEach)$/.test(name) && args.length > 0) return call(named("map"), [first, on]);
  if (/^(filter|some|every|findIndex|find|findLast)$/.test(name) && first.type === "Lambda") {
    const kept = call(named("filter"), [first, on]);
    return name === "filter" ? kept : /^find(Last)?$/.test(name) ? itemOf(kept) : call(named("bool"), [kept]);
  }
  if (/^reduce(Right)?$/.test(name)) return call(named("reduce"), [first, on, ...(second ? [second] : [])]);
  if (/^(sort|toSorted)$/.test(name))
    return call(named(args.length > 0 ? "sorted_by_comparing" : "sorted"), [on, ...args]);
  if (/^(slice|toReversed)$/.test(name))
    return { type: "Subscript", ctx: "Load", value: on, slice: { type: "Slice", lower: args[0], upper: second } };
  if (/^(substring|substr|charAt|charCodeAt|codePointAt|repeat)$/.test(name)) return method(on, "zfill", args);
  if (name === "at") return itemOf(on);
  // `[].concat(value)` takes one thing or several.
  if (name === "concat" && on.elts?.length === 0)
    return { type: "IfExp", test: call(named("isinstance"), [first, named("list")]), left: { type: "List", elts: [] } };
  if (name === "concat") return { type: "BinOp", op: "Add", left: on, right: first };
  if (name === "join")
    return { type: "JoinedStr", values: [{ type: "FormattedValue", value: call(named("list"), [on]) }] };
  if (/^(match|matchAll|search)$/.test(name)) return call(named("re.match"), [constant(""), on]);
  if (/^(test|exec)$/.test(name) && args.length === 1)
    return call(named("re.match"), [attribute(on, "__regexp"), first]);
  if (/^((read|write)(U?Int|Float|Double|Big)\w*|subarray)$/.test(name)) return call(named("int.from_bytes"), [on]);
  if (name === "hasOwnProperty") return presence(on, first);
  if (/^to(Fixed|Precision)$/.test(name)) return call(named("str"), [call(named("round"), [on, ...args])]);
  if (/^(toString|valueOf|toLocaleString)$/.test(name)) return call(named("str"), [on]);
  if (/^([gs]et(UTC)?(FullYear|Month|Date|Day|Hours|Minutes|Seconds|Time)|toISOString)$/.test(name))
    return attribute(on, "hour");
  if (/^(then|catch|finally)$/.test(name))
    return {
      type: "Tuple",
      elts: args
        .map((handler) => call(handler, name === "then" && handler === first ? [{ type: "Await", value: on }] : []))
        .concat({ type: "Await", value: on }),
    };
  if (name === "call") return call(on, args.slice(1));
  return name === "apply" || name === "bind" ? (name === "bind" ? on : call(on, [])) : undefined;
}

function itemOf(collection: Py): Py {
  return { type: "Starred", value: collection };
}
