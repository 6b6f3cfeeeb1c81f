import { sha256 } from "../../../run/files.ts";
import { remembered } from "../../../run/remember.ts";
import type { ProjectPath, Sources } from "../../types.ts";
import { ts } from "./compiler.ts";
import type { Project } from "./project.ts";

export interface TypeFault {
  line: number;
  code: number;
  message: string;
  /** The code that it points at, without white space. */
  subject: string;
}

type Question<Answer> = (project: Project, file: ProjectPath, changed: Sources) => Answer;

export const typeErrors: Question<TypeFault[]> = askedOnce(findErrors);

/** All that another file can see of this one's types. */
export const declarationsOf: Question<string | undefined> = askedOnce(emitDeclarations);

function findErrors(project: Project, file: ProjectPath, changed: Sources): TypeFault[] {
  const { service, path } = project(file, changed);
  return [...service.getSyntacticDiagnostics(path), ...service.getSemanticDiagnostics(path)]
    .filter(({ category }) => category === ts.DiagnosticCategory.Error)
    .map(({ file: source, start = 0, length = 0, code, messageText }) => ({
      line: (source?.getLineAndCharacterOfPosition(start).line ?? 0) + 1,
      code,
      message: typeof messageText === "string" ? messageText : messageText.messageText,
      subject: source?.text.slice(start, start + length).replace(/\s+/g, "") ?? "",
    }));
}

/** The errors of `after` that none of `before` accounts for. An error may move, and be reworded or renamed, but not both. */
export function unmatched(before: TypeFault[], after: TypeFault[]): TypeFault[] {
  const spare = [...before];
  const lacking =
    (...fields: (keyof TypeFault)[]) =>
    (error: TypeFault): boolean => {
      const index = spare.findIndex((old) => fields.every((field) => old[field] === error[field]));
      if (index !== -1) spare.splice(index, 1);
      return index === -1;
    };
  return after.filter(lacking("message", "subject")).filter(lacking("message")).filter(lacking("code", "subject"));
}

function emitDeclarations(project: Project, file: ProjectPath, changed: Sources): string | undefined {
  const { service, path } = project(file, changed);
  return service.getEmitOutput(path, true, true).outputFiles.find(({ name }) => /\.d\.[cm]?ts$/.test(name))?.text;
}

/** Each answer about a large file takes seconds, and the planner and the judge ask about the same versions. */
function askedOnce<Answer>(ask: Question<Answer>): Question<Answer> {
  const answersIn = remembered((_: Project) => new Map<string, Answer>());
  return (project, file, changed) => {
    const [answers, key] = [answersIn(project), sha256(JSON.stringify([file, changed]))];
    if (!answers.has(key)) answers.set(key, ask(project, file, changed));
    return answers.get(key) as Answer;
  };
}
