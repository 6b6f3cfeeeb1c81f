import { Slot } from "../slots.ts";

/** What a call needs of the walker that found it. */
export interface Evidence {
  use(slot: Slot, name: string): Slot;
  mark(slot: Slot, name: string): Slot;
  /** Notes that a value is a key, an index or a member of a set, which not just any value can be. */
  usesAsKey(slot: Slot): Slot;
  /** Notes one pass over a collection, and gives its item. */
  itemOf(slot: Slot): Slot;
}

export interface CallSite {
  args: Slot[];
  keywords: Map<string, Slot>;
  /** For each argument, its text if it is a literal. */
  texts: (string | undefined)[];
}

/** For each function: the use of each argument (`_` for none, `+mark` after one), then the type of its result. */
const SIGNATURES: [names: string, signature: string][] = [
  ["len", "sized+reread > int"],
  ["range", "whole whole whole > range"],
  ["divmod", "whole whole > tuple"],
  ["chr hex bin oct", "whole > text"],
  ["ord", "textual+character > int"],
  ["int", "numeral+numeral > int"],
  ["BigInt", "numeral+numeral > bigint"],
  ["float", "numeral+numeral > float"],
  ["str repr format", "_+stringified > text"],
  ["type", "_+typed > none"],
  ["bool callable hasattr", "_ > bool"],
  ["bytes bytearray memoryview", "binary > bytes"],
  ["Decimal", "numeral+numeral > decimal"],
  ["math.floor math.ceil math.trunc floor ceil", "fraction+fractional > int"],
  [
    "math.sqrt math.log math.log10 math.log2 math.exp math.sin math.cos math.radians math.isnan math.isinf math.isfinite math.fabs math.hypot math.isclose math.pow sqrt",
    "fraction+fractional fraction > float",
  ],
  [
    "math.gcd math.factorial math.comb gcd calendar.monthrange calendar.isleap random.randint random.randrange",
    "whole whole > int",
  ],
  ["time.time time.monotonic time.perf_counter random.random random.uniform", "> float"],
  ["time.sleep asyncio.sleep sleep", "number+fractional > none"],
  ["datetime.now datetime.utcnow datetime.combine", "> datetime"],
  ["datetime", "whole whole whole whole whole whole > datetime"],
  ["datetime.fromtimestamp datetime.utcfromtimestamp", "number > datetime"],
  ["datetime.strptime datetime.fromisoformat", "textual+moment textual > datetime"],
  ["date.fromisoformat", "textual+moment > date"],
  ["date date.today", "whole whole whole > date"],
  ["timedelta", "number number > duration"],
  ["open io.open codecs.open gzip.open", "path+path > file"],
  ["Path pathlib.Path PurePath PurePosixPath", "path+path path > path"],
  [
    "path.exists path.isfile path.isdir os.remove os.unlink os.makedirs os.mkdir os.stat os.chdir shutil.rmtree path.getsize os.listdir os.walk os.scandir",
    "path+path > none",
  ],
  ["os.rename os.replace shutil.copy shutil.copyfile shutil.move", "path+path path+path > none"],
  [
    "path.join path.basename path.dirname path.abspath path.normpath path.expanduser path.relpath os.fspath",
    "path+pathlike path+pathlike > text",
  ],
  ["path.splitext path.split", "path+pathlike > tuple"],
  ["os.getenv environ.get", "textual > text"],
  ["re.match re.search re.fullmatch re.findall re.finditer re.split", "textual textual+pattern > none"],
  ["re.sub re.subn", "textual _ textual+pattern > text"],
  ["re.compile", "textual > pattern"],
  [
    "re.escape html.escape html.unescape textwrap.dedent textwrap.fill parse.quote parse.unquote parse.quote_plus",
    "textual > text",
  ],
  ["unicodedata.normalize", "textual textual > text"],
  [
    "urlparse urlsplit parse.urlparse parse.urlsplit parse_qs parse_qsl shlex.split textwrap.wrap fnmatch.fnmatch",
    "textual > none",
  ],
  ["json.loads", "textual+json > none"],
  ["json.load csv.reader csv.DictReader", "readable > none"],
  ["csv.writer csv.DictWriter", "readable > none"],
  ["json.dumps", "_+stringified > text"],
  ["json.dump", "_+stringified readable > none"],
  ["StringIO io.StringIO", "textual > file"],
  ["BytesIO io.BytesIO", "binary > file"],
  [
    "hashlib.md5 hashlib.sha1 hashlib.sha256 zlib.crc32 zlib.compress base64.b64encode base64.urlsafe_b64encode binascii.hexlify int.from_bytes",
    "binary > none",
  ],
  ["struct.unpack struct.unpack_from", "textual binary > tuple"],
];

const signatures = new Map(
  SIGNATURES.flatMap(([names, signature]) => names.split(" ").map((name) => [name, signature])),
);

/** What a call of a built-in or standard function says of its arguments. Undefined for one that is not known. */
export function libraryCall(dotted: string, site: CallSite, evidence: Evidence): Slot | undefined {
  const short = dotted.split(".").slice(-2).join(".");
  const name = dotted.replace(
    /^(collections|itertools|functools|copy|decimal|statistics|heapq|bisect|datetime(?=\.(date|timedelta|datetime)$))\./,
    "",
  );
  const signature = signatures.get(short) ?? signatures.get(name);
  if (signature) return bySignature(signature, site, evidence);
  if (/^(np|numpy)\./.test(dotted)) {
    if (site.args[0] && !/zeros|ones|arange|linspace|full|empty/.test(dotted)) evidence.use(site.args[0], "is array");
    return new Slot();
  }
  return overCollections(name, site, evidence);
}

function bySignature(signature: string, { args, keywords }: CallSite, evidence: Evidence): Slot {
  const [given = "", returns = ""] = signature.split(/ ?> /);
  const uses = given.split(" ");
  args.forEach((arg, index) => {
    const [use, mark] = (uses[index] ?? "").split("+");
    if (use && use !== "_") evidence.use(arg, use);
    if (mark) evidence.mark(arg, mark);
  });
  if (returns === "duration") for (const amount of keywords.values()) evidence.use(amount, "number");
  const result = new Slot();
  if (returns === "range") evidence.use(result.part("item"), "whole");
  else if (returns === "pattern") result.mark("is pattern");
  else if (returns !== "none") evidence.use(result, `is ${returns}`);
  // What is looked for in a file's lines tells what to put in it.
  if (returns === "file") args[0]?.part("content").unify(result);
  return result;
}

function overCollections(name: string, { args, keywords }: CallSite, evidence: Evidence): Slot | undefined {
  const [first = new Slot(), second = new Slot()] = args;
  const holding = (item: Slot, kind = "list"): Slot => {
    const made = evidence.use(new Slot(), `is ${kind}`);
    made.part("item").unify(item);
    // What is asked of `sorted(rows)[i]` is asked of the rows.
    if (kind === "list") for (const label of ["value", "#0"]) made.part(label).unify(item);
    return made;
  };
  const pairs = (...items: Slot[]): Slot => {
    const tuple = new Slot();
    for (const [index, item] of items.entries()) tuple.part(`#${index}`).unify(item);
    return holding(tuple);
  };
  const ordered = (item: Slot): Slot => {
    const key = keywords.get("key");
    key?.part("(0)").unify(item);
    if (key) evidence.use(key, "call");
    evidence.use(key ? key.part("()") : item, "ordered");
    return item;
  };
  switch (name) {
    case "list":
    case "iter":
    case "deque":
    case "islice":
    case "cycle":
      return holding(evidence.itemOf(first));
    case "tuple":
      return holding(evidence.itemOf(first), "tuple");
    case "reversed":
      return holding(evidence.itemOf(evidence.mark(evidence.mark(first, "indexed"), "reread")));
    case "set":
    case "frozenset":
      return holding(evidence.use(evidence.itemOf(first), "hashable"), "set");
    case "Counter":
    case "dict.fromkeys":
      return holding(evidence.use(evidence.itemOf(first), "hashable"), "map");
    case "sorted":
      return holding(ordered(evidence.itemOf(first)));
    case "sorted_by_comparing":
      for (const label of ["(0)", "(1)"]) evidence.use(second, "call").part(label).unify(evidence.itemOf(first));
      return holding(evidence.itemOf(first));
    case "nlargest":
    case "nsmallest":
      evidence.use(first, "whole");
      return holding(ordered(evidence.itemOf(second)));
    case "min":
    case "max":
      return args.length === 1
        ? ordered(evidence.itemOf(first))
        : args.reduce((all, arg) => all.like(ordered(arg)), new Slot());
    case "sum":
    case "mean":
    case "median":
    case "math.fsum":
      return new Slot().like(evidence.use(evidence.itemOf(first), "number"));
    case "abs":
      return new Slot().like(evidence.use(first, "number"));
    case "round":
      evidence.mark(evidence.use(first, "fraction"), "fractional");
      evidence.use(second, "whole");
      return evidence.use(new Slot(), "number");
    case "any":
    case "all":
      evidence.use(evidence.itemOf(first), "truth");
      return evidence.use(new Slot(), "is bool");
    case "next":
      return evidence.itemOf(evidence.mark(first, "iterator"));
    case "enumerate":
      return pairs(evidence.use(new Slot(), "whole"), evidence.itemOf(first));
    case "zip":
    case "zip_longest":
    case "product":
      return pairs(...args.map((arg) => evidence.itemOf(arg)));
    case "pairwise":
    case "combinations": {
      const item = evidence.itemOf(first);
      return pairs(item, item);
    }
    case "groupby": {
      const item = evidence.itemOf(first);
      (keywords.get("key") ?? second).part("(0)").unify(item);
      return pairs(new Slot(), holding(item));
    }
    case "chain":
      return holding(args.reduce((item, arg) => item.unify(evidence.itemOf(arg)), new Slot()));
    case "map":
    case "filter":
    case "takewhile":
    case "dropwhile": {
      const item = evidence.use(first, "call").part("(0)").unify(evidence.itemOf(second));
      return holding(name === "map" ? first.part("()") : item);
    }
    case "reduce":
      evidence.use(first, "call").part("(1)").unify(evidence.itemOf(second));
      return first.part("(0)").unify(args[2]);
    case "dict":
    case "OrderedDict":
      return evidence.use(first.parts.has("item") && first.kin.uses.has("is list") ? new Slot() : first, "is map");
    case "defaultdict":
      return evidence.use(new Slot(), "is map");
    case "copy":
    case "deepcopy":
      return evidence.mark(first, "copied");
    case "random.choice":
      return evidence.itemOf(evidence.mark(first, "reread"));
    case "random.shuffle":
    case "random.sample":
    case "random.choices":
      evidence.use(second, name === "random.sample" ? "whole" : "hashable");
      return evidence.mark(evidence.use(first, "is list"), "reread");
    case "heappush":
    case "insort":
    case "bisect":
    case "bisect_left":
    case "bisect_right":
      ordered(evidence.itemOf(evidence.mark(first, "reread")));
      (keywords.get("key")?.part("()") ?? first.part("item")).like(second);
      return evidence.use(new Slot(), "whole");
    default:
      return undefined;
  }
}
