import { posix } from "node:path";
import { escapeRegExp, wordsIn } from "../../run/words.ts";
import { lineage } from "../../run/workspace/paths.ts";
import { BRIDGE, type Files, type MovingRules, type NewVersion } from "../moving.ts";
import type { ProjectPath } from "../types.ts";
import { parseManifest } from "./manifest.ts";
import { specifiersIn } from "./testing/test-files.ts";
import { isJavaScript } from "./toolchain.ts";

const RELATIVE: RegExp = /(\b(?:from|import|require)\s*\(?\s*["'])(\.\.?(?:\/[^"'\n]*)?)(?=["'])/g;
const STAR: RegExp = /(^|[\n;])export\s*\*\s*from\s*["']$/;
const IS_MODULE: RegExp = /^\s*(export\b|import\b[^(])/m;
const DECLARED: RegExp =
  /^(?:export\s+)?(?:async\s+)?(?:function[\s*]+|(?:class|const|let|var|enum)\s+)([\p{ID_Continue}$]+)(?![\p{ID_Continue}$]|\s*=\s*require\b)/gmu;
const EXPORTED: RegExp =
  /^export\s+(?:async\s+)?(?:function[\s*]+|(?:class|const|let|var|enum)\s+)([\p{ID_Continue}$]+)|\bexports\.([\p{ID_Continue}$]+)\s*=|^(?:export|module\.exports\s*=)\s*\{([^}]*)\}/gmu;

export const javascriptMoving: MovingRules = {
  rebased(text, { from, to }, all) {
    return text.replace(RELATIVE, (whole, start, specifier) => {
      const old = posix.join(posix.dirname(from), specifier);
      const moved = all.find((each) => pathOf(each.from) === pathOf(old) && pathOf(each.to) !== pathOf(old));
      if (!moved && posix.dirname(from) === posix.dirname(to)) return whole;
      const ending = /\.[cm]?[jt]sx?$/.exec(old)?.[0] ?? "";
      return start + wayTo(moved ? moved.to.replace(/\.\w+$/, ending) : old, to);
    });
  },
  forwarder(text, { from, to }) {
    const way = JSON.stringify(wayTo(to, from));
    if (!IS_MODULE.test(text)) return `module.exports = require(${way});\n`;
    const hasDefault = /\bexport\s+default\b|\bas\s+default\b|\{\s*default\s*[,}]/.test(text);
    return `export * from ${way};\n${hasDefault ? `export { default } from ${way};\n` : ""}`;
  },
  isMissed({ from, to }, project) {
    if (pathOf(from) !== pathOf(to)) return usersOf(from, project).length > 0;
    // TypeScript has `./a.js` stand for a.ts.
    const isCompiled = posix.dirname(from) === posix.dirname(to) && /\.[cm]?tsx?$/.test(to);
    const hasCompiler = lineage(posix.dirname(to)).some((folder) => project.has(posix.join(folder, "tsconfig.json")));
    return usersOf(from, project).some(({ user, specifier }) =>
      isCompiled ? !hasCompiler && !/\.[cm]?tsx?$/.test(user) : specifier.endsWith(posix.basename(from)),
    );
  },
  isPublished: (file, project) => entriesFor(file, project).length > 0,
  defined(text) {
    const declared = new Set([...text.matchAll(DECLARED)].map(([, name]) => name));
    return exportedBy(text).filter((name) => declared.has(name) || text.includes(`exports.${name}`));
  },
  offers: (text, name) =>
    exportedBy(text).includes(name) || /^export\s*\*|\.\.\.\s*require\b|exports\s*=\s*[^{\s]/m.test(text),
  isTakenFrom: (file, name, project, home) =>
    usersOf(file, project).some(({ user, specifier }) => {
      const text = project.text(user);
      const statements = text.split(specifier).slice(0, -1);
      // A file that passes on all of both modules offers the name as it did.
      const passesOnHome = usersOf(home, project).some(
        (each) =>
          each.user === user &&
          text
            .split(each.specifier)
            .slice(0, -1)
            .some((before) => STAR.test(before)),
      );
      return statements.some((before) => {
        if (passesOnHome && STAR.test(before)) return false;
        const [, listed, alias] =
          /(?:\{([^{}]*)\}|([\p{ID_Continue}$]+))\s*(?:from|=\s*require\s*\()\s*["']$/u.exec(before.slice(-2000)) ?? [];
        if (listed !== undefined) return wordsIn(listed).has(name) || listed.includes("...");
        // Passed on whole, it may be asked for any name.
        return (
          !alias ||
          new RegExp(`(?<![\\w$/.])${escapeRegExp(alias)}(\\.${escapeRegExp(name)}(?!\\w)|\\s*[,)};[])`).test(text)
        );
      });
    }),
  bridge(file, text, homes, project) {
    const lines = homes.map(([name, home]) => {
      const way = JSON.stringify(wayTo(home.replace(/\.([cm]?)ts$/, ".$1js"), file));
      return IS_MODULE.test(text) || IS_MODULE.test(project.text(home))
        ? `export { ${name} } from ${way};`
        : `Object.defineProperty(module.exports, "${name}", { enumerable: true, get: (${BRIDGE}) => require(${way}).${name} });`;
    });
    return `\n${lines.join("\n")}\n`;
  },
};

export function pathOf(file: ProjectPath): string {
  return file.replace(/(\/index)?(\.([cm]?[jt]s|[jt]sx|json|node))?$/, "");
}

/** The paths and patterns in the nearest package.json that lead callers to a file. */
export function entriesFor(file: ProjectPath, project: Files): string[] {
  const folder = lineage(posix.dirname(file)).find((each) => project.has(posix.join(each, "package.json")));
  if (folder === undefined) return [];
  const {
    main = "index.js",
    module,
    exports,
    bin,
  } = parseManifest(project.text(posix.join(folder, "package.json"))) ?? {};
  // A build's folder stands for the source's.
  const plain = (path: string): string =>
    pathOf(posix.normalize(path).replace(/^(src|lib|dist|build)\/((esm|cjs)\/)?/, ""));
  const own = plain(posix.relative(folder, file));
  const paths = (value: unknown): string[] =>
    typeof value === "string" ? [value] : Object.values(value ?? {}).flatMap(paths);
  return paths([main, module, exports, bin])
    .map(plain)
    .filter((entry) => (entry.includes("*") ? own.startsWith(entry.split("*")[0] ?? "") : entry === own));
}

function exportedBy(text: string): string[] {
  return [...text.matchAll(EXPORTED)].flatMap(
    ([, declared, assigned, listed = ""]) => declared ?? assigned ?? [...wordsIn(listed)],
  );
}

function wayTo(target: ProjectPath, user: ProjectPath): string {
  const way = posix.relative(posix.dirname(user), target);
  return /^\.\.(\/|$)/.test(way) ? way : `./${way}`;
}

/** An alias can stand for the start of a path, so there the rest is enough. */
function usersOf(file: ProjectPath, project: NewVersion): { user: ProjectPath; specifier: string }[] {
  const leadsThere = (user: ProjectPath, specifier: string): boolean => {
    if (specifier.startsWith("."))
      return pathOf(posix.join("/top", posix.dirname(user), specifier, ".")) === pathOf(`/top/${file}`);
    const rest = pathOf(specifier.replace(/^[^/]*\/|^#/, ""));
    return `/${pathOf(file)}`.endsWith(`/${rest}`);
  };
  return project.sources
    .filter((user) => user !== file && isJavaScript(user))
    .flatMap((user) =>
      specifiersIn(project.text(user)).flatMap((specifier) => (leadsThere(user, specifier) ? { user, specifier } : [])),
    );
}
