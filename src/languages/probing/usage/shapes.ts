import { oneOf } from "../forms.ts";
import type { Assurance, Field, Form, Shape, Value } from "../inputs.ts";
import { Slot } from "../slots.ts";
import type { Classes } from "./classes.ts";
import { formsOfHint } from "./hinted-forms.ts";
import { demandsOfOriginal, hasEvidence, rank } from "./rank.ts";
import type { Hint } from "./survey.ts";
import { type Guess, guessFromTypeName } from "./uses.ts";

/** A type that fits the uses at least this well, next to the best, is tried too. */
const NEARLY_AS_LIKELY = 0.45;
const SCALARS: Partial<Record<Guess, Form["kind"]>> = {
  int: "int",
  float: "float",
  bool: "bool",
  decimal: "decimal",
  date: "date",
  duration: "duration",
};
const STREAM_NAMES = /lines|stream|iter|source|events|rows|records/;

/** Turns what is known of a slot, and its annotation if it has one, into the inputs to try there. */
export class Shapes {
  private readonly assorted = new Slot();
  private readonly inferred = new Map<Slot, Shape>();

  constructor(
    readonly classes: Classes,
    /** Source for the errors that a callback may raise. */
    readonly failures: string[],
    private readonly zoned: boolean,
    /** The names of all types that the module tests for. */
    private readonly testedTypes: string[],
  ) {
    for (const type of testedTypes) this.assorted.mark(`maybe ${type}`);
    this.assorted
      .unify(this.assorted.part("item"))
      .unify(this.assorted.part("value"))
      .mark("reread")
      .part("key")
      .use("is text");
  }

  of(slot: Slot | undefined, name: string, hint?: Hint | null): Shape {
    const root = (slot ?? new Slot()).root;
    if (hint && hint.name !== "Any") {
      const forms = formsOfHint(hint, root, name, this);
      if (forms.length > 0) return { ...this.blank(root, name), forms, declared: true };
    }
    if (hint) root.mark(/^(Any|object)$/.test(hint.name) ? "anything" : "restricted");
    const known = this.inferred.get(root);
    if (known) return known;
    // Listed before its forms are made, since a tree's children have the shape of the tree.
    const shape = this.blank(root, name);
    this.inferred.set(root, shape);
    shape.forms.push(...this.inferForms(root, shape));
    return shape;
  }

  /** The forms of one type, with their parts taken from the slot. */
  formsOf(guess: Guess, slot: Slot, name: string): Form[] {
    const scalar = SCALARS[guess];
    if (scalar) return [{ kind: scalar, weight: 1 }];
    const item = (): Shape => this.of(slot.parts.get("item"), singular(name));
    switch (guess) {
      case "text":
        return this.textForms(slot, name);
      case "path":
        return [{ kind: "file", weight: 1, flavour: "Path", item: this.content(slot.parts.get("content") ?? slot) }];
      case "datetime":
        return (this.zoned ? [undefined, "utc", "zoned"] : [undefined]).map((flavour) => ({
          kind: "datetime",
          weight: 1,
          ...(flavour && { flavour }),
        }));
      case "list":
        return this.listForms(slot, item());
      case "tuple":
        return [this.tupleForm(slot, name)];
      case "set":
        return [{ kind: "set", weight: 1, item: item() }];
      case "map":
        return [this.mapForm(slot, name)];
      case "callback":
        return [this.callbackForm(slot, name)];
      case "file":
        return this.openFiles(this.content(slot));
      case "array":
        return [
          {
            kind: "list",
            weight: 1,
            flavour: "array",
            item: this.of(new Slot().use("is float").mark("fractional"), name),
          },
        ];
      case "frame":
        return [
          {
            kind: "list",
            weight: 1,
            flavour: "frame",
            item: { ...this.blank(slot, "row"), forms: [this.mapForm(slot, name, true)] },
          },
        ];
      case "error":
        return [oneOf(this.failures.map((error) => `(${error},)`))];
      case "object":
        return this.objectForms(slot, name);
      default:
        return [{ kind: "bytes", weight: 1, ...(slot.marks.has("pattern") && { look: "pattern" }) }];
    }
  }

  mapForm(slot: Slot, name: string, allRequired = false, valueHint?: Hint, keyHint?: Hint): Form {
    const fields: Field[] = [];
    for (const [label, part] of slot.parts) {
      const key = /^\[(.*)\]$/s.exec(label)?.[1];
      if (key === undefined) continue;
      const required = allRequired || (slot.marks.has(`has ${key}`) && !slot.marks.has(`lacks ${key}`));
      fields.push({ name: key, shape: this.of(part, key, valueHint), required });
    }
    const isOpen =
      fields.length === 0 || slot.marks.has("open") || slot.kin.uses.has("iterate") || slot.kin.uses.has("index");
    if (!isOpen || allRequired) return { kind: "map", weight: 1, fields };
    const key = this.of(slot.part("key").use("hashable"), "key", keyHint);
    return { kind: "map", weight: 1, fields, key, item: this.of(slot.parts.get("value"), singular(name), valueHint) };
  }

  callbackForm(slot: Slot, name: string, reply?: Hint, isAsync = false): Form {
    const result = slot.parts.get("()");
    const isAwaited = isAsync || Boolean(result?.marks.has("awaited"));
    return {
      kind: "callback",
      weight: 1,
      item: this.of(result, `${name}_result`, reply),
      failures: this.failures,
      ...(isAwaited && { flavour: "async" }),
    };
  }

  listForms(slot: Slot, item: Shape): Form[] {
    if (slot.marks.has("async")) return [{ kind: "stream", weight: 1, flavour: "async", item }];
    if (slot.marks.has("iterator") && !slot.kin.uses.has("is list")) return [{ kind: "stream", weight: 1, item }];
    const list: Form = { kind: "list", weight: 1, item };
    // `if not items` is false for an iterator, so code that tests it expects a real collection.
    if (slot.marks.has("reread") || slot.marks.has("tested")) return [list, ...unindexedForms(slot, item)];
    const isExpected = slot.marks.has("streams");
    const isLikely = isExpected || slot.marked("name ").some((name) => STREAM_NAMES.test(name));
    const guessed: Partial<Form> = {
      doubtful: true,
      admitted: !slot.kin.originalUses.has("is list"),
      unusual: "one-shot",
    };
    return [list, { kind: "stream", weight: isLikely ? 0.5 : 0.15, item, ...(!isExpected && guessed) }];
  }

  content(file: Slot): Shape {
    const parts = [file.parts.get("item"), file.parts.get("written")];
    const isBinary = parts.some((part) => part && hasEvidence(part) && rank(part)[0]?.[0] === "bytes");
    const shape = this.blank(parts[0] ?? file, "content");
    shape.fragments.push("\n", ...file.kin.fragments);
    const [likely, other] = isBinary ? (["bytes", "text"] as const) : (["text", "bytes"] as const);
    return {
      ...shape,
      forms: [
        { kind: likely, weight: 1 },
        { kind: other, weight: hasEvidence(parts[0]) ? 0.02 : 0.3, doubtful: true },
      ],
    };
  }

  /** A form for text and one for bytes, so that each can be refused by itself, even when it is empty. */
  private openFiles(content: Shape): Form[] {
    return content.forms.map(({ kind, weight, doubtful }) => ({
      kind: "file",
      flavour: "open",
      weight: Math.max(weight, 0.1),
      doubtful,
      item: { ...content, forms: [{ kind, weight: 1 }] },
    }));
  }

  private inferForms(slot: Slot, shape: Shape): Form[] {
    const { name } = shape;
    const tested = slot.marked("maybe ").flatMap((type) => this.formsOfType(type, slot, name));
    shape.isTypeTested = slot.marked("maybe ").length > 0;
    const ranking = rank(slot);
    const [best = "text"] = ranking[0] ?? [];
    const forms = [...tested];
    if (!hasEvidence(slot)) {
      shape.unknown = tested.length === 0;
      forms.push(...this.openForms(slot, name, best));
    } else if (best === "int" || best === "float") forms.push(...this.numberForms(slot));
    else {
      for (const [guess, likelihood] of ranking.filter(([, likelihood]) => likelihood >= NEARLY_AS_LIKELY)) {
        if (tested.some((form) => form.kind === guess)) continue;
        const doubtful = guess !== best || tested.length > 0;
        forms.push(
          ...this.formsOf(guess, slot, name).map((form) => ({
            ...form,
            weight: form.weight * likelihood,
            doubtful: form.doubtful || doubtful,
          })),
        );
      }
    }
    // The candidate's use suggests values, but rules none out.
    if (hasEvidence(slot) && demandsOfOriginal(slot).length === 0 && tested.length === 0) {
      shape.unknown = slot.marks.has("sought");
      forms.push(...this.openForms(slot, name, "text").map((form) => ({ ...form, doubtful: true })));
    }
    if (slot.marks.has("typed") && hasEvidence(slot)) forms.push(...this.assortedForms(slot, name));
    const optional = slot.marked("perhaps ");
    if (optional.length > 0) forms.push(...this.ducks(slot, name, optional));
    // What a type test is there to tell apart.
    if (slot.marked("maybe ").length > 0) {
      for (const kind of ["int", "text", "none"] as const)
        if (!forms.some((form) => form.kind === kind))
          forms.push({
            kind,
            weight: kind === "none" ? 0.08 : kind === "text" && slot.marks.has("stringified") ? 3 : 0.25,
            doubtful: true,
          });
      if (tested.some(({ kind }) => kind === "int"))
        forms.push({ kind: "bool", weight: 0.15, doubtful: true }, { kind: "float", weight: 0.15, doubtful: true });
    }
    if (slot.marks.has("nullable")) forms.push({ kind: "none", weight: 0.2, doubtful: true });
    else if (slot.marks.has("tested") && best !== "bool") forms.push({ kind: "none", weight: 0.05, doubtful: true });
    return forms;
  }

  /** The code asks whether it has some members, so objects with and without them are both expected. */
  private ducks(slot: Slot, name: string, optional: string[]): Form[] {
    const stubs = this.objectForms(slot, name).filter(({ kind }) => kind === "stub");
    const fields = stubs[0]?.fields?.map((field) => ({ ...field, required: !optional.includes(field.name) }));
    const isFile = optional.some((member) => /^(read|write|readline|seek)$/.test(member));
    return [
      { kind: "stub", weight: 1, fields },
      ...(isFile ? this.formsOf("file", slot, name) : []),
      { kind: "text", weight: 0.3, doubtful: true },
    ];
  }

  /** The code only passes it on, so anything may be in it. */
  private openForms(slot: Slot, name: string, hunch: Guess): Form[] {
    const isShown = slot.marks.has("stringified");
    const isHashed = slot.kin.originalUses.has("hashable");
    const admitted = !isHashed && !slot.marks.has("restricted");
    const forms: Form[] = [
      { kind: "text", weight: isShown ? 2 : 1, doubtful: hunch !== "text" && !isShown, admitted },
      { kind: "int", weight: hunch === "int" ? 2 : 0.5, doubtful: hunch !== "int" && !isShown, admitted },
    ];
    if (hunch !== "text" && hunch !== "int")
      forms.push(...this.formsOf(hunch, slot, name).map((form) => ({ ...form, weight: 2 * form.weight })));
    if (isShown)
      forms.push({ kind: "float", weight: 0.1, doubtful: true }, { kind: "bool", weight: 0.1, doubtful: true });
    // It may well end up where the module tells types apart, by a way that cannot be traced.
    if (slot.marks.has("typed") || slot.marked("maybe ").length === 0) forms.push(...this.assortedForms(slot, name));
    if (!isHashed || slot.marks.has("type guarded")) {
      const plain = this.of(PLAIN, "item");
      const weight = slot.marks.has("copied") || (admitted && slot.kin.uses.has("hashable")) ? 0.6 : 0.1;
      const isExpected = slot.marks.has("anything") || slot.marks.has("type guarded") || slot.marks.has("copied");
      const guessed: Partial<Form> = { doubtful: true, admitted, ...(!isExpected && { unusual: "unhashable" }) };
      forms.push(
        { kind: "list", weight, item: plain, ...guessed },
        { kind: "map", weight, key: plain, item: plain, ...guessed },
      );
      if (!slot.marks.has("none means unset")) forms.push({ kind: "none", weight: 0.1, doubtful: true });
    }
    return forms;
  }

  private assortedForms(slot: Slot, name: string): Form[] {
    if (this.testedTypes.length <= 3 || slot.root === this.assorted.root) return [];
    return this.of(this.assorted, name).forms.map((form) => ({ ...form, weight: 0.3, doubtful: true }));
  }

  numberForms(slot: Slot): Form[] {
    const { uses } = slot.kin;
    const sure = (use: string): boolean => (uses.get(use) ?? 0) >= 0.6;
    const isFractional = sure("is float") || slot.marks.has("fractional") || uses.has("named float") || sure("numeral");
    const forms: Form[] = [{ kind: "int", weight: 1 }];
    if (isFractional && !sure("whole")) forms.push({ kind: "float", weight: 1, doubtful: !sure("is float") });
    return forms;
  }

  private textForms(slot: Slot, name: string): Form[] {
    const { marks } = slot;
    const isAlsoText = slot.marked("maybe ").length > 0 || slot.kin.uses.has("textual") || slot.kin.fragments.size > 0;
    if (marks.has("path"))
      return [
        { kind: "file", weight: 1, item: this.content(slot.part("content")) },
        ...(isAlsoText ? [{ kind: "text" as const, weight: 1 }] : []),
      ];
    const looks = {
      numeral: "numeral",
      pattern: "pattern",
      character: "character",
      json: "json",
      pathlike: "path",
      moment: "date",
    } as const;
    const look =
      Object.entries(looks).find(([mark]) => marks.has(mark))?.[1] ?? (/path|filename/.test(name) ? "path" : undefined);
    const forms: Form[] = [{ kind: "text", weight: 1, ...(look && { look }) }];
    return look === "numeral" && slot.kin.uses.size === 1 ? [...forms, { kind: "int", weight: 0.5 }] : forms;
  }

  private tupleForm(slot: Slot, name: string): Form {
    const indexes = [...slot.parts.keys()]
      .filter((label) => label.startsWith("#"))
      .map((label) => Number(label.slice(1)));
    if (indexes.length === 0)
      return { kind: "tuple", weight: 1, item: this.of(slot.parts.get("item"), singular(name)) };
    const length = Math.max(...indexes, slot.kin.uses.has("unpack") ? 0 : 1) + 1;
    const positions = Array.from({ length: Math.min(length, 12) }, (_, index) =>
      this.of(slot.parts.get(`#${index}`), name),
    );
    return { kind: "tuple", weight: 1, positions };
  }

  private objectForms(slot: Slot, name: string): Form[] {
    const own = slot.marked("class ").flatMap((type) => this.classes.formsNamed(type) ?? []);
    if (own.length > 0) return own.map((form) => ({ ...form, weight: 1 / own.length }));
    const asked = [...slot.parts].filter(([label]) => /^\.(?!__)/.test(label));
    const fitting = this.classes.having(asked.map(([label]) => label.slice(1)));
    const fields = asked.map(
      ([label, part]): Field => ({ name: label.slice(1), shape: this.of(part, label.slice(1)), required: true }),
    );
    for (const [mark, enter, exit] of [
      ["with", "__enter__", "__exit__"],
      ["async with", "__aenter__", "__aexit__"],
    ] as const) {
      if (!slot.marks.has(mark)) continue;
      const method = (member: string, result: Slot | undefined, reply?: Hint): Field => {
        const callable = new Slot();
        callable.part("()").unify(result);
        return {
          name: member,
          required: true,
          shape: {
            ...this.blank(callable, member),
            forms: [this.callbackForm(callable, member, reply, mark !== "with")],
          },
        };
      };
      fields.push(method(enter, slot.parts.get("entered")), method(exit, undefined, { name: "None" }));
    }
    return [
      ...fitting,
      { kind: "stub", weight: fitting.length > 0 ? 0.2 : 1, fields, doubtful: fitting.length > 0 || name === "self" },
    ];
  }

  protected formsOfType(type: string, slot: Slot, name: string): Form[] {
    const narrowed = slot.parts.get(`?${type}`) ?? slot;
    const guess = /frozenset|bytearray/.test(type) ? undefined : guessFromTypeName(type);
    return (
      this.classes.formsNamed(type) ??
      (guess
        ? this.formsOf(guess, narrowed, name)
        : formsOfHint({ name: type.replace(/.*\./, "") }, narrowed, name, this))
    );
  }

  protected blank(slot: Slot, name: string): Shape {
    const { kin } = slot;
    const constants: Value[] = [...kin.constants.values()];
    const assurances = slot.marked("assured ") as Assurance[];
    return {
      name,
      forms: [],
      constants,
      fragments: [...kin.fragments],
      kin,
      ...(assurances.length > 0 && { assurances }),
    };
  }
}

const PLAIN: Slot = new Slot().use("is text");

/** A set, where only the candidate reaches for items by their place. */
function unindexedForms(slot: Slot, item: Shape): Form[] {
  const isIndexed = ["index", "position", "slice"].some((use) => slot.kin.uses.has(use));
  const takesSet = demandsOfOriginal(slot).every((use) => /^(iterate|sized|contains)$/.test(use));
  return isIndexed && takesSet && !slot.marks.has("indexed")
    ? [{ kind: "set", weight: 0.3, item, doubtful: true, admitted: true }]
    : [];
}

function singular(name: string): string {
  return name.replace(/ies$/, "y").replace(/(?<=[^s])s$/, "");
}
