import type { Range, Source } from "../../languages/syntax/tree.ts";
import { contains, findAll } from "../../languages/syntax/walk.ts";
import { languageOf } from "../../languages/syntax-of.ts";
import type { ProjectPath, Sources } from "../../languages/types.ts";
import { testDialectOf } from "../../languages/written/index.ts";
import { type Segment, segments } from "../../rewrite/segments.ts";

/** A function, a class's header, or a statement outside any function. */
export interface Definition extends Segment {
  file: ProjectPath;
  /** Any of these names leads to it. */
  triggers: string[];
}

/** The original's definitions. A file is parsed only once a name that it holds is asked for. */
export class Definitions {
  private readonly parsed: Map<ProjectPath, Definition[]> = new Map();

  constructor(readonly sources: Sources) {}

  in(file: ProjectPath): Definition[] {
    const found = this.parsed.get(file) ?? definitionsIn(file, this.sources[file] ?? "");
    this.parsed.set(file, found);
    return found;
  }

  named(name: string): Definition[] {
    return Object.keys(this.sources)
      .filter((file) => this.sources[file]?.includes(name))
      .flatMap((file) => this.in(file).filter(({ triggers }) => triggers.includes(name)));
  }

  /** These, and all that they may run, going by names. */
  reachedFrom(start: Definition[]): Set<Definition> {
    const reached = new Set(start);
    const asked = new Set<string>();
    for (const { uses } of reached) {
      for (const name of [...uses].filter((each) => !asked.has(each))) {
        asked.add(name);
        for (const definition of this.named(name)) reached.add(definition);
      }
    }
    return reached;
  }
}

export function definitionsIn(file: ProjectPath, text: string): Definition[] {
  const source = languageOf(file)?.parse(text);
  if (!source) return [];
  const aliases = testDialectOf(file)?.read(text).imports;
  return segments(source).map((segment) => {
    const locals = segment.scope ? localsIn(source, segment) : new Set();
    const uses = [...segment.uses].filter((name) => !locals.has(name));
    const own = segment.scope?.split(".") ?? [];
    // A special method runs without being named, for whoever names its class.
    const isSpecial = /^(__\w+__|constructor|toString|toJSON|valueOf)$/.test(own.at(-1) ?? "") && own.length > 1;
    return {
      ...segment,
      file,
      uses: new Set(uses.map((name) => aliases?.get(name)?.member ?? name)),
      triggers: isSpecial ? own.slice(-2, -1) : [...segment.defines, ...own.slice(-1)],
    };
  });
}

/** A variable named `total` is not the function of that name. */
export function localsIn(source: Source, range: Range): Set<string> {
  const text = source.text.slice(range.start, range.end);
  const imports = findAll(source.root, "import");
  const bound = findAll(source.root, "name").filter(
    (node) => node.use !== "read" && contains(range, node) && !imports.some((each) => contains(each, node)),
  );
  return new Set(
    bound.map(({ name }) => name).filter((name) => ![`${name}(`, `.${name}`].some((use) => text.includes(use))),
  );
}
