import { extname } from "node:path";

/** Source files of the languages that only their own tests can judge. */
const EXTENSIONS: Set<string> = new Set(
  `go rs java kt scala groovy clj cljc cljs c h cc cpp cxx hh hpp hxx m mm cs fs vb swift dart zig nim d cr v
   rb pl pm php lua tcl r jl ex exs erl hs ml mli elm gleam lisp scm rkt el sh bash zsh ps1 awk
   f f90 f95 for pas adb ads cob cbl sol sql vue svelte astro coffee pyx pxd pxi`.split(/\s+/),
);

const TEST_PATHS: RegExp[] = [
  // Maven's src/test, Cargo's tests, RSpec's spec, Perl's t, Go's testdata and .NET's Shop.Tests.
  /(^|\/)(tests?|Tests|specs?|t|testdata|benches|[\w.]+\.\w*Tests?)\//,
  // Gradle's further source sets, such as src/androidTest, and Maven's src/it.
  /(^|\/)src\/(\w+Test|testFixtures|it)\//,
  /(^|\/)(tests?([_-][^/]*)?|[^/]*[_.-](tests?|spec|unittest|SUITE))\.\w+$/,
  /(^|\/)(Test[A-Z]\w*|\w*(Tests?|TestCase|Spec|Suite|[a-z]IT))\.(java|kt|scala|groovy|cs|fs|vb|swift|php|hs|cpp|cc)$/,
  /\.(t|bats)$/,
];

export function isOtherSource(file: string): boolean {
  return EXTENSIONS.has(extensionOf(file));
}

export function isOtherTest(file: string): boolean {
  // Where a convention says what is no test, `PageSpec.java` and `test_mode.go` are code like any other.
  if (/(^|\/)src\/main\//.test(file) && !/(^|\/)src\/test\//.test(file)) return false;
  if (file.endsWith(".go")) return /_test\.go$|(^|\/)(tests?|testdata)\//.test(file);
  return TEST_PATHS.some((pattern) => pattern.test(file));
}

export function extensionOf(file: string): string {
  return extname(file).slice(1).toLowerCase();
}
