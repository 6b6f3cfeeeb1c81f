import type { Form, Value } from "../inputs.ts";
import type { Slot } from "../slots.ts";
import type { Survey, SurveyedClass } from "./survey.ts";
import { isPrivate } from "./tree.ts";

/** The classes that the module defines or names, and how a caller gets at each. */
export class Classes {
  /** The slot that an annotation first gave each class from elsewhere, which says what its attributes are used for. */
  readonly usedAs: Map<string, Slot> = new Map();
  private readonly all: [key: string, found: SurveyedClass][];

  constructor(
    private readonly survey: Survey,
    private readonly instances: Map<string, Slot>,
    /** Whether callers may use this name from the top of the module. */
    private readonly isOpen: (name: string) => boolean = () => true,
  ) {
    this.all = Object.entries(survey.classes);
  }

  /** Source for the class. One that is only imported is fetched from its home, since imports may come and go. */
  source(key: string): string {
    const [module = "", name = ""] = key.split(":");
    return this.survey.classes[key]?.own
      ? `{module}.${name}`
      : `world.find(${JSON.stringify(module)}, ${JSON.stringify(name)})`;
  }

  isReachable(key: string): boolean {
    const parts = (key.split(":")[1] ?? "").split(".");
    if (this.survey.classes[key]?.own && !this.isOpen(parts[0] ?? "")) return false;
    return !parts.some((part) => isPrivate(part) || part === "<locals>");
  }

  forms(key: string, slot?: Slot): Form[] | undefined {
    const found = this.survey.classes[key];
    if (!found) return undefined;
    if (found.choices) {
      const choices = found.choices.map((name): Value => ({ kind: "member", atom: `${key}.${name}` }));
      return choices.length > 0 && this.isReachable(key) ? [{ kind: "member", weight: 1, choices }] : undefined;
    }
    if (slot && !this.usedAs.has(key)) this.usedAs.set(key, slot);
    const types = this.all.filter(([, other]) => other.bases.includes(key)).map(([type]) => type);
    return [{ kind: "made", weight: 1, types }];
  }

  formsNamed(name: string): Form[] | undefined {
    const key = this.survey.names.find((member) => member.name === name && member.kind === "class")?.type;
    return key ? this.forms(key) : undefined;
  }

  /** Forms for the classes whose instances have all these attributes. */
  having(attributes: string[]): Form[] {
    if (attributes.length === 0) return [];
    const fitting = this.all.filter(([, found]) => {
      const parameters = found.make.parameters?.map(({ name }) => name) ?? [];
      const names = new Set([
        ...parameters,
        ...found.members.map(({ name }) => name),
        ...(found.choices ? ["name", "value"] : []),
      ]);
      return attributes.every((name) => names.has(name) || this.instances.get(found.name)?.parts.has(`.${name}`));
    });
    return fitting.slice(0, 4).flatMap(([key]) => this.forms(key) ?? []);
  }

  /** Source for the module's own public errors that can be raised with just a message. */
  errors(): string[] {
    const takesMessage = ({ make }: SurveyedClass): boolean =>
      (make.parameters ?? []).filter(({ optional, passed }) => !optional && passed === "either").length <= 1;
    return this.all
      .filter(
        ([key, found]) => found.bases.includes("builtins:Exception") && this.isReachable(key) && takesMessage(found),
      )
      .map(([key]) => this.source(key));
  }
}
