/** What each way of using a value says about its type. */

export const GUESSES = {
  text: 1,
  int: 0.8,
  list: 0.8,
  map: 0.5,
  tuple: 0.3,
  float: 0.3,
  callback: 0.3,
  bool: 0.2,
  set: 0.2,
  object: 0.15,
  file: 0.1,
  bytes: 0.1,
  datetime: 0.06,
  decimal: 0.05,
  date: 0.05,
  path: 0.05,
  duration: 0.03,
  array: 0.01,
  frame: 0.008,
  error: 0.01,
} as const;

export type Guess = keyof typeof GUESSES;
/** How well each type fits a use. `rest` is for those not listed. */
type Fit = Partial<Record<Guess | "rest", number>>;

const UNFIT = 0.004;
const NUMBERS: Fit = { int: 1, float: 1, decimal: 1, array: 1 };
const MOMENTS: Fit = { date: 1, datetime: 1, duration: 1 };

const FITS: Record<string, Fit> = {
  "is int": { int: 1, float: 0.5, decimal: 0.8, array: 1, bool: 0.02 },
  "is bigint": { int: 1 },
  "is float": { float: 1, int: 0.3, array: 1 },
  "is bool": { bool: 1, int: 0.02 },
  "is list": { list: 1, tuple: 0.3 },
  "is tuple": { tuple: 1, list: 0.1 },
  "is bytes": { bytes: 4 },
  "is decimal": { decimal: 30 },
  "is datetime": { datetime: 10, date: 0.5 },
  "is date": { date: 10, datetime: 0.5 },
  "is duration": { duration: 20 },
  "is array": { array: 100, list: 0.5 },
  "is frame": { frame: 100 },
  "is error": { error: 100 },
  moment: { date: 10, datetime: 10 },
  iterate: { list: 1, tuple: 0.25, set: 0.3, map: 0.15, text: 0.08, bytes: 0.08, file: 0.3, array: 1, frame: 0.3 },
  sized: { list: 1, text: 0.7, tuple: 0.3, map: 0.4, set: 0.4, bytes: 0.7, array: 1, frame: 1 },
  contains: { list: 0.7, set: 1, map: 1, text: 0.3, tuple: 0.4, bytes: 0.3 },
  "contains text": { text: 4, bytes: 4, rest: 1 },
  index: { list: 0.8, map: 1.5, text: 0.3, tuple: 0.4, bytes: 0.3, array: 1, frame: 1 },
  position: { tuple: 4, list: 0.6, text: 0.2, bytes: 0.2, array: 1 },
  unpack: { tuple: 4, list: 0.3 },
  slice: { text: 1, list: 1, bytes: 1, tuple: 0.2, array: 1 },
  store: { list: 1, map: 1, array: 1, frame: 1 },
  field: { map: 1, frame: 1 },
  number: { ...NUMBERS, duration: 0.3 },
  add: { ...NUMBERS, ...MOMENTS, text: 0.3, bytes: 0.3, list: 0.2, tuple: 0.2 },
  subtract: { ...NUMBERS, ...MOMENTS, set: 0.2 },
  bits: { int: 1, set: 3, bool: 0.3, array: 1 },
  whole: { int: 1, float: 0.05, decimal: 0.5, duration: 0.3, array: 0.5 },
  fraction: { ...NUMBERS, float: 2, duration: 0.3 },
  numeral: { text: 1, bytes: 1, int: 0.6, float: 1.5, decimal: 1 },
  ordered: { ...NUMBERS, ...MOMENTS, text: 0.15, bytes: 0.15, tuple: 0.05, object: 0.05 },
  hashable: { list: UNFIT, map: UNFIT, set: UNFIT, rest: 1 },
  truth: { bool: 7, rest: 1 },
  call: { callback: 1 },
  with: { file: 1, object: 1 },
  await: { object: 1 },
  textual: { text: 1, bytes: 1 },
  binary: { bytes: 1 },
  path: { text: 1, path: 1 },
  readable: { file: 1, list: 0.02 },
  "no arrays": { array: 0, frame: 0, rest: 1 },
  "own class": { object: 50 },
};

const METHODS: Partial<Record<Guess, string>> = {
  text: `capitalize casefold center count encode endswith expandtabs find format format_map index isalnum isalpha isascii isdecimal isdigit
    isidentifier islower isnumeric isprintable isspace istitle isupper join ljust lower lstrip partition removeprefix removesuffix replace
    rfind rindex rjust rpartition rsplit rstrip split splitlines startswith strip swapcase title translate upper zfill`,
  bytes: `center count decode endswith find hex index isalnum isalpha isdigit isspace join ljust lower lstrip partition removeprefix
    removesuffix replace rfind rindex rjust rpartition rsplit rstrip split splitlines startswith strip translate upper zfill`,
  list: "append clear copy count extend index insert pop remove reverse sort",
  tuple: "count index",
  map: "clear copy get items keys pop popitem setdefault update values",
  set: `add clear copy difference difference_update discard intersection intersection_update isdisjoint issubset issuperset pop remove
    symmetric_difference union update`,
  int: "bit_length bit_count to_bytes",
  float: "is_integer as_integer_ratio",
  decimal:
    "quantize to_integral_value to_integral normalize is_nan is_finite is_zero copy_abs scaleb as_tuple sqrt adjusted is_signed",
  date: "year month day weekday isoweekday isoformat isocalendar strftime replace toordinal timetuple",
  datetime: `year month day weekday isoweekday isoformat isocalendar strftime replace toordinal timetuple hour minute second microsecond
    tzinfo date time timestamp astimezone utcoffset`,
  duration: "days seconds microseconds total_seconds",
  path: `exists is_dir is_file mkdir open read_text read_bytes write_text write_bytes suffix suffixes stem parent parents parts glob rglob
    iterdir with_suffix with_name resolve unlink touch relative_to joinpath as_posix stat name rename`,
  file: "read readline readlines write writelines seek tell flush close truncate getvalue",
  callback: "__name__ __qualname__ __doc__",
  array:
    "shape ndim dtype size sum mean std min max reshape astype T any all tolist copy flatten ravel argmax argmin cumsum",
  frame: `columns loc iloc groupby dropna fillna sort_values iterrows itertuples assign merge drop_duplicates reset_index empty shape copy
    apply rename drop head to_dict index`,
};
/** An attribute that records have just as often as the built-in type does. */
const EVERYDAY: ReadonlySet<string> = new Set(
  "name title count index date time size parent days seconds values items parts min max".split(" "),
);

const owners = new Map<string, Guess[]>();
for (const [guess, names] of Object.entries(METHODS) as [Guess, string][]) {
  for (const name of names.split(/\s+/)) owners.set(name, [...(owners.get(name) ?? []), guess]);
}

export function isBuiltinAttribute(name: string): boolean {
  return owners.has(name);
}

/** "calls x" and "reads x" are uses of an attribute; "named X" is a hunch that it is an X; "is X" is more than that. */
export function fitOf(use: string, guess: Guess): number {
  const fit = FITS[use];
  if (fit) return fit[guess] ?? fit.rest ?? UNFIT;
  const [verb, subject = ""] = use.split(" ");
  if (verb === "is") return guess === subject ? 1 : UNFIT;
  if (verb === "named") return guess === subject ? 6 : 1;
  if (subject.startsWith("__") && !owners.has(subject)) return 1;
  const isBuiltin = owners.has(subject) && !(verb === "reads" && EVERYDAY.has(subject));
  if (guess === "object") return isBuiltin ? 0.02 : 1;
  return owners.get(subject)?.includes(guess) ? (isBuiltin ? 1 : 0.1) : UNFIT / (owners.has(subject) ? 1 : 10);
}

const NAMES: [RegExp, Guess][] = [
  [
    /^(is|has|can|should|use|allow|with|include|skip|ignore)_|^(verbose|strict|force|debug|enabled|active|flag|dry_run|reverse)$/,
    "bool",
  ],
  [/(^|_)(callback|cb|fn|\w+func|func|function|handler|hook|predicate|listener|factory|on_\w+)$/, "callback"],
  [/(^|_)(fp|fh|f|file|fileobj|stream|out|infile|outfile|instream|stdin|stdout)$/, "file"],
  [
    /(^|_)(client|store|db|conn|connection|session|service|gateway|repo|repository|logger|api|backend|mailer|cursor|lock)$/,
    "object",
  ],
  [
    /(^|_)(config|settings|options|opts|mapping|headers|params|record|row|context|env|table|by_\w+|dict|map|defaults|overrides)$/,
    "map",
  ],
  [/(^|_)(price|rate|ratio|weight|factor|fraction|probability|temperature|lat|lon|tolerance|kg)$/, "float"],
  [
    /^[nijkxy]$|^(num|n|max|min)_|(^|_)(count|size|width|height|length|index|idx|limit|offset|total|amount|cents|qty|quantity|number|year|month|day|days|hours|minutes|seconds|age|score|level|depth|port|page|times|retries|percent|pos|start|end|stop)$/,
    "int",
  ],
  [
    /(^|_)(name|text|s|str|string|line|word|title|label|message|msg|key|prefix|suffix|sep|url|email|code|path|filename|address|status|kind|type|sku)$/,
    "text",
  ],
  [/(^|_)(date|today|birthday)$/, "date"],
  [/(^|_)(dt|when|moment|at)$/, "datetime"],
  [/^(df|frame)$/, "frame"],
  [/[^su]s$|(^|_)(list|seq|sequence|iterable)$/, "list"],
];

export function guessFromName(name: string): Guess | undefined {
  const plain = name
    .replace(/^[_$]+|_+$|\d+$/g, "")
    .replace(/(?<=[a-z])(?=[A-Z])/g, "_")
    .toLowerCase();
  return NAMES.find(([pattern]) => pattern.test(plain))?.[1];
}

const TYPE_NAMES: Record<string, Guess> = {
  str: "text",
  string: "text",
  int: "int",
  integer: "int",
  integral: "int",
  number: "float",
  real: "float",
  float: "float",
  bool: "bool",
  boolean: "bool",
  bytes: "bytes",
  bytearray: "bytes",
  list: "list",
  sequence: "list",
  iterable: "list",
  tuple: "tuple",
  pair: "tuple",
  set: "set",
  frozenset: "set",
  dict: "map",
  dictionary: "map",
  mapping: "map",
  mutablemapping: "map",
  maps: "map",
  callable: "callback",
  function: "callback",
  decimal: "decimal",
  date: "date",
  datetime: "datetime",
  timedelta: "duration",
  path: "path",
  pathlike: "path",
  textio: "file",
  ndarray: "array",
  dataframe: "frame",
};

/** For a type's name as it stands in `isinstance`, an annotation or the docs. */
export function guessFromTypeName(name: string): Guess | undefined {
  const key = (name.split(".").at(-1) ?? "").toLowerCase();
  return Object.hasOwn(TYPE_NAMES, key) ? TYPE_NAMES[key] : undefined;
}
