import type { Language } from "../languages/syntax/language.ts";
import { UsageError } from "../run/errors.ts";
import { nearest } from "../run/nearest.ts";
import type { Rule } from "./rule.ts";
import { rules } from "./rules/index.ts";

/** A goal in plain words, and the rules that serve it. */
interface Goal {
  words: string;
  /** Its other forms, once `plain` has taken the filler out. A whole phrase must match: "keep duplicates" is no goal. */
  forms: RegExp;
  isServedBy(rule: Rule): boolean;
}

const LESS = "((remove|reduce|eliminate|merge|avoid|cut|drop|delete|no|less|get rid) )?";
const MORE = "((improve|increase|better|make|optimi[sz]e) )?";

export const goals: Goal[] = [
  {
    words: "remove duplication",
    forms: whole(`${LESS}(duplica\\w+|repetition|repeated)|de ?dup\\w*|dry|(消除|去除|减少|删除|合并)?重复|去重`),
    isServedBy: ({ family }) => family === "duplication",
  },
  {
    words: "improve readability",
    forms: whole(`${MORE}(readab\\w+|clarity|clearer|easier read)|simplify|(提升|提高|改善|增强)?可读性`),
    isServedBy: ({ family }) => family === "readability",
  },
  {
    words: "apply a fitting pattern",
    forms: whole(
      "((apply|use|introduce|add) )?((fitting|suitable|appropriate) )?(design )?patterns?|(引入|使用|应用)?(合适|适当)?设计模式",
    ),
    isServedBy: ({ family }) => family === "patterns",
  },
  {
    words: "extract functions",
    forms: whole(
      "(extract|split|break)( (long|large|big))? (function|method|helper)s?|(smaller|shorter) functions|(提取|抽取|拆分)(函数|方法)",
    ),
    isServedBy: ({ name }) => /^extract-/.test(name),
  },
  {
    words: "single responsibility",
    forms: whole("((apply|follow) )?single responsibility( principle)?|srp|separat\\w+ concerns|单一职责(原则)?"),
    isServedBy: ({ name }) => /^(extract|lift)-/.test(name),
  },
  {
    words: "simplify conditions",
    forms: whole(
      `(simplify|flatten) (condition\\w*|ifs|branches|nesting)|${LESS}nesting|简化条件(判断|表达式)?|减少嵌套`,
    ),
    isServedBy: ({ name }) =>
      /\b(conditions?|conditional|ifs?|else|guard|flags?|branch(es)?|bool\w*|comparisons?)\b/.test(name),
  },
  {
    words: "speed up",
    forms: whole(`speed ?ups?|${MORE}(speed|performance|faster)|optimi[sz]e|(提升|提高|优化)性能|性能优化|加速`),
    isServedBy: ({ name, family }) => /\b(speed|join|compile|comprehension)\b/.test(`${family} ${name}`),
  },
];

/** What takes an understanding of the code's purpose, or a change to its interface. */
const NEEDS_A_MODEL =
  /\b(renam\w+|naming|names|async\w*|await|concurren\w+|parallel\w*|thread\w*|docstrings?|document\w*|comments|typ(e|es|ing)|annotat\w+|class(es)?|dataclass\w*|object oriented|modules|architecture|logging|error handling|tests|bugs?|migrate|port|moderni[sz]e|translate|cach\w+|algorithms?)\b|命名|异步|并发|注释|文档|类型|架构|模块|日志|异常处理/;

/** The names of the rules that these names, families and goals pick. No words pick them all. */
export function selectRules(words: string[] | undefined, warn: (message: string) => void = () => {}): string[] {
  const wishes = wishesIn(words);
  if (wishes.length === 0) return rules.map(({ name }) => name);
  const picked = new Set(wishes.flatMap(rulesFor));
  const unmet = wishes.filter((wish) => rulesFor(wish).length === 0).map((wish) => `"${wish}"`);
  if (unmet.length > 0) {
    const message = `No rule can do ${unmet.join(" or ")}: that takes a model. Name one with --model or --agent-command.`;
    if (picked.size === 0)
      throw new UsageError(`${message} For what the rules can do, see xiyou refactor --list-rules.`);
    warn(`${message} Going on with the rest.`);
  }
  return rules.filter((rule) => picked.has(rule)).map(({ name }) => name);
}

/** For a run with a model: the wishes that rules can meet, and the free text. A misspelt rule's name is not free text. */
export function sortWishes(words: string[] | undefined): { forRules: string[]; free: string[] } {
  const isForRules = (wish: string): boolean => /^\w+(-\w+)+$/.test(wish) || rulesNamed(wish).length > 0;
  const wishes = wishesIn(words);
  return { forRules: wishes.filter(isForRules), free: wishes.filter((wish) => !isForRules(wish)) };
}

function wishesIn(words: string[] = []): string[] {
  return words.flatMap((each) => each.split(/[,，、]/).map((wish) => wish.trim())).filter(Boolean);
}

/** Those of the named rules that are written for one of these languages. */
export function rulesIn(names: string[], wanted: (Language["name"] | undefined)[]): Rule[] {
  return rules.filter(
    ({ name, languages = ["python"] }) => names.includes(name) && languages.some((each) => wanted.includes(each)),
  );
}

function rulesNamed(wish: string): Rule[] {
  const phrase = plain(wish);
  const named = rules.filter(({ name, family }) => [plain(name), `${plain(name)}s`, family].includes(phrase));
  const goal = goals.find(({ forms }) => forms.test(phrase));
  // "simplify-condition" is one rule, and "simplify conditions" a goal that many serve.
  if (named.length > 0 && (!goal || !wish.includes(" "))) return named;
  return goal ? rules.filter(goal.isServedBy) : [];
}

/** None for a wish that only a model can meet. */
function rulesFor(wish: string): Rule[] {
  const named = rulesNamed(wish);
  if (named.length > 0) return named;

  const families = [...new Set(rules.map(({ family }) => family))];
  const [near] = nearest(wish, [...rules.map(({ name }) => name), ...families, ...goals.map(({ words }) => words)]);
  // A hyphen marks an attempt at a rule's name.
  if (NEEDS_A_MODEL.test(plain(wish)) && !(near && wish.includes("-"))) return [];
  const choices = `Choose a goal (${goals.map(({ words }) => words).join(", ")}), a family (${families.join(", ")}) or a rule such as guard-clause.`;
  throw new UsageError(
    `No rule is called "${wish}". ${near ? `Did you mean "${near}"?` : choices} See xiyou refactor --list-rules.`,
  );
}

function plain(wish: string): string {
  return wish
    .toLowerCase()
    .replace(/[-_.。!！]/g, " ")
    .replace(/\b(a|an|the|it|my|this|code|more|of|to|please)\b|代码|的|请/g, "")
    .replace(/(?<=\p{Script=Han})\s+/gu, "")
    .replace(/(?<=(split|break)\s+)up\b/, "")
    .replace(/\s+/g, " ")
    .trim();
}

function whole(forms: string): RegExp {
  return new RegExp(`^(?:${forms})$`);
}
