import { oneOf } from "../forms.ts";
import type { Form, Shape } from "../inputs.ts";
import type { Slot } from "../slots.ts";
import type { Shapes } from "./shapes.ts";
import type { Hint } from "./survey.ts";
import { type Guess, guessFromTypeName } from "./uses.ts";

const SOURCES: Record<string, string[]> = {
  UUID: ['UUID("12345678-1234-5678-1234-567812345678")', "UUID(int=0)"],
  complex: ["1j", "(2-3j)", "0j"],
  Pattern: ['re.compile(r"\\w+")', 're.compile(r"(\\d+)")', 're.compile("a")'],
  SimpleNamespace: [
    'world.find("types", "SimpleNamespace")(name="a" * 40, size=[1] * 20)',
    'world.find("types", "SimpleNamespace")(a=1)',
  ],
  Logger: ['logging.getLogger("caller")'],
  range: ["range(0)", "range(3)", "range(2, 9, 3)"],
  Random: ['world.find("random", "Random")(1)', 'world.find("random", "Random")(2)'],
  timezone: ["timezone.utc", "timezone(timedelta(hours=-5))"],
  tzinfo: ["timezone.utc", "timezone(timedelta(hours=-5))"],
};

/** The forms that an annotation allows. The slot fills in what it leaves open. Empty if it says nothing usable. */
export function formsOfHint(hint: Hint, slot: Slot, name: string, shapes: Shapes): Form[] {
  const { args = [] } = hint;
  const part = (label: string, inner: Hint | undefined): Shape =>
    shapes.of(slot.parts.get(label), name.replace(/s$/, ""), inner);

  const flavoured = (guess: Guess, flavour: string): Form[] =>
    shapes
      .formsOf(guess, slot, name)
      .slice(0, 1)
      .map((form) => ({ ...form, flavour }));
  const own = hint.type ? shapes.classes.forms(hint.type, slot) : undefined;
  if (own) return own;
  if (Object.hasOwn(SOURCES, hint.name)) return [oneOf(SOURCES[hint.name] ?? [])];
  switch (hint.name) {
    case "None":
      return [{ kind: "none", weight: 0.3 }];
    case "Union":
      return args.flatMap((option) => shapes.of(slot, name, option).forms);
    case "Literal":
      return hint.values?.length ? [oneOf(hint.values)] : [];
    case "float":
      return [
        { kind: "float", weight: 1 },
        { kind: "int", weight: 0.1, doubtful: true },
      ];
    case "number":
      return shapes.numberForms(slot);
    case "Map":
      return [{ ...shapes.mapForm(slot, name, false, args[1], args[0]), flavour: "Map" }];
    case "Fraction":
      return flavoured("decimal", "Fraction");
    case "time":
      return flavoured("datetime", "time");
    case "bytearray":
      return flavoured("bytes", "bytearray");
    case "Series":
      return flavoured("array", "series");
    case "list":
    case "MutableSequence":
    case "deque":
      return [
        { kind: "list", weight: 1, item: part("item", args[0]), ...(hint.name === "deque" && { flavour: "deque" }) },
      ];
    case "Sequence":
    case "Collection":
    case "Container":
    case "Iterable": {
      const item = part("item", args[0]);
      const forms: Form[] = [
        { kind: "list", weight: 1, item },
        { kind: "tuple", weight: 0.2, item },
      ];
      return hint.name === "Iterable" ? [...forms, { kind: "stream", weight: 0.7, item }] : forms;
    }
    case "Iterator":
    case "Generator":
    case "AsyncIterable":
    case "AsyncIterator":
      return [
        {
          kind: "stream",
          weight: 1,
          item: part("item", args[0]),
          ...(hint.name.startsWith("Async") && { flavour: "async" }),
        },
      ];
    case "set":
    case "Set":
    case "MutableSet":
    case "frozenset":
      return [
        {
          kind: "set",
          weight: 1,
          item: part("item", args[0]),
          ...(hint.name === "frozenset" && { flavour: "frozenset" }),
        },
      ];
    case "tuple":
      if (args.length === 0) return shapes.formsOf("tuple", slot, name);
      if (args[1]?.name === "...") return [{ kind: "tuple", weight: 1, item: part("item", args[0]) }];
      return [{ kind: "tuple", weight: 1, positions: args.map((inner, index) => part(`#${index}`, inner)) }];
    case "dict":
    case "Mapping":
    case "MutableMapping":
      return [shapes.mapForm(slot, name, false, args[1], args[0])];
    case "Counter":
    case "OrderedDict":
      return [{ ...shapes.mapForm(slot, name, false, args[1] ?? { name: "int" }, args[0]), flavour: hint.name }];
    case "TypedDict":
    case "Protocol": {
      const label = (key: string): string => (hint.name === "Protocol" ? `.${key}` : `[${key}]`);
      const fields = Object.entries(hint.fields ?? {}).map(([key, inner]) => ({
        name: key,
        shape: shapes.of(slot.parts.get(label(key)), key, inner),
        required: !inner.optional,
      }));
      return [{ kind: hint.name === "Protocol" ? "stub" : "map", weight: 1, fields }];
    }
    case "Callable": {
      const isAsync = /^(Awaitable|Coroutine)$/.test(args[0]?.name ?? "");
      return [shapes.callbackForm(slot, name, isAsync ? args[0]?.args?.at(-1) : args[0], isAsync)];
    }
    case "type":
      return /Error|Exception/.test(args[0]?.name ?? "") ? [oneOf(shapes.failures)] : [];
    case "Exception":
    case "BaseException":
      return [oneOf(shapes.failures.map((error) => `${error}("failed")`))];
    case "IO":
    case "TextIO":
    case "TextIOBase":
    case "StringIO":
    case "BinaryIO":
    case "BytesIO": {
      const kind = /^B/.test(hint.name) || args[0]?.name === "bytes" ? "bytes" : "text";
      return [
        { kind: "file", weight: 1, flavour: "open", item: { ...shapes.content(slot), forms: [{ kind, weight: 1 }] } },
      ];
    }
    default: {
      const guess = guessFromTypeName(hint.name.replace(/^(Pure)?(Posix)?Path$/, "Path"));
      return guess ? shapes.formsOf(guess, slot, name) : [];
    }
  }
}
