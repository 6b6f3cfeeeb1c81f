import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { parse, stringify, type TomlTable } from "smol-toml";
import { UsageError } from "../../run/errors.ts";
import { withoutKeys } from "../../run/keys.ts";
import { realPathIfPresent } from "../../run/workspace/paths.ts";

/**
 * A toolchain's home holds credentials beside its packages, so it is never readable whole. It gets a stand-in among
 * the build caches, made of `links` and `texts`.
 */
export interface Needs {
  read?: string[];
  /** `{caches}` is shared by a run's test runs. `{home}` and `{root}`, the project's copy, belong to one of them. */
  env?: Record<string, string>;
  /** With a depth, that many levels of folders are made afresh, so that the tool can add entries of its own. */
  links?: { at: string; to: string; depth?: number }[];
  texts?: Record<string, string>;
}

type Which = (program: string) => string | undefined;

interface Toolchain {
  name: string;
  extensions: string[];
  programs: string[];
  needs(which: Which): Needs;
}

const JVM_LANGUAGES: string[] = ["java", "kt", "scala", "groovy", "clj"];

export const TOOLCHAINS: Toolchain[] = [
  { name: "Go", extensions: ["go"], programs: ["go"], needs: go },
  { name: "Rust", extensions: ["rs"], programs: ["cargo", "rustc"], needs: rust },
  {
    name: "Java",
    extensions: JVM_LANGUAGES,
    programs: ["java", "javac", "mvn", "mvnw", "gradle", "gradlew"],
    needs: java,
  },
  { name: "Maven", extensions: JVM_LANGUAGES, programs: ["mvn", "mvnw"], needs: maven },
  { name: "Gradle", extensions: JVM_LANGUAGES, programs: ["gradle", "gradlew"], needs: gradle },
  {
    name: "C",
    extensions: ["c", "h", "cc", "cpp", "cxx", "hh", "hpp", "hxx"],
    programs: ["cc", "c++", "gcc", "g++", "clang", "clang++", "cmake", "ninja"],
    needs: () => ({}),
  },
  { name: "Perl", extensions: ["pl", "pm"], programs: ["perl", "prove"], needs: () => searchPaths("PERL5LIB") },
  {
    name: "Ruby",
    extensions: ["rb"],
    programs: ["ruby", "bundle", "rake", "rspec"],
    needs: () => searchPaths("GEM_HOME", "GEM_PATH", "RUBYLIB"),
  },
];

function go(which: Which): Needs {
  const program = which("go");
  if (!program) return {};
  const { GOROOT = "", GOMODCACHE = "", GOCACHE = "", GOFLAGS = "", ...settings } = goSettings(program);
  return {
    read: [GOROOT, GOMODCACHE],
    // Entries are named by the hash of their inputs, so none can serve for other code.
    links: GOCACHE === "off" ? [] : [{ at: "go", to: GOCACHE, depth: 2 }],
    env: {
      ...settings,
      GOMODCACHE,
      GOCACHE: "{caches}/go",
      GOFLAGS: `${GOFLAGS} -count=1 -buildvcs=false`.trim(),
      GOPROXY: "off",
    },
  };
}

function goSettings(program: string): Record<string, string> {
  const names = ["GOROOT", "GOMODCACHE", "GOCACHE", "GOFLAGS", "GOEXPERIMENT", "GOPRIVATE", "CGO_ENABLED"];
  try {
    // Away from the project, whose go.mod can name another Go to download and run.
    const env = { ...withoutKeys(), GOTOOLCHAIN: "local" };
    return JSON.parse(execFileSync(program, ["env", "-json", ...names], { cwd: "/", env, encoding: "utf8" }));
  } catch (error) {
    throw new UsageError(`Go does not start. ${(error as Error).message}`);
  }
}

function rust(): Needs {
  const [cargo, rustup] = [folder("CARGO_HOME", ".cargo"), folder("RUSTUP_HOME", ".rustup")];
  return {
    read: [join(cargo, "bin"), join(rustup, "toolchains"), join(rustup, "settings.toml")],
    links: [
      ...["registry/index", "registry/cache", "git"].map((part) => ({ at: `cargo/${part}`, to: join(cargo, part) })),
      { at: "cargo/registry/src", to: join(cargo, "registry/src"), depth: 2 },
    ],
    texts: { "cargo/config.toml": cargoSources(cargo) },
    env: {
      ...passed("RUSTUP_TOOLCHAIN", "RUSTFLAGS"),
      RUSTUP_HOME: rustup,
      RUSTUP_AUTO_INSTALL: "0",
      CARGO_HOME: "{caches}/cargo",
      CARGO_NET_OFFLINE: "true",
      CARGO_TARGET_DIR: "{root}/target",
      CARGO_INCREMENTAL: "0",
    },
  };
}

/** Cargo files its downloads by their registry's address, so it must know the user's mirrors, but not their tokens. */
function cargoSources(home: string): string {
  const file = ["config", "config.toml"].map((name) => join(home, name)).find((path) => existsSync(path));
  const config = file ? parse(readFileSync(file, "utf8")) : {};
  const only = (table: string, keys: string[]): TomlTable =>
    Object.fromEntries(
      Object.entries((config[table] ?? {}) as Record<string, TomlTable>).map(([name, entry]) => [
        name,
        Object.fromEntries(Object.entries(entry).filter(([key, value]) => keys.includes(key) && !/@/.test(`${value}`))),
      ]),
    );
  return stringify({ source: only("source", ["registry", "replace-with"]), registries: only("registries", ["index"]) });
}

function java(which: Which): Needs {
  const homes = [process.env.JAVA_HOME ?? [], ...["java", "javac"].map((name) => prefixOf(which(name)))].flat();
  // Debian and Fedora keep a JDK's settings under /etc.
  const settings = readdirSync("/etc").filter((name) => /^java(-\d+-openjdk)?$/.test(name));
  // Java takes its home from /etc/passwd, and would size its heap by the machine and not by the sandbox.
  const options = ['-Duser.home="{caches}"', '-Djava.io.tmpdir="{home}"', "-XX:-UsePerfData", "-XX:MaxRAM=8g"];
  return {
    read: [...homes, ...settings.map((name) => `/etc/${name}`)],
    env: { ...passed("JAVA_HOME"), JAVA_TOOL_OPTIONS: options.join(" ") },
  };
}

function maven(which: Which): Needs {
  const home = join(homedir(), ".m2");
  const options = [
    // In place of the installation's conf, whose settings.xml may hold passwords.
    "-Dmaven.conf={caches}/.m2",
    // Maven would refuse a download that came through a mirror which it no longer knows of.
    "-Daether.enhancedLocalRepository.trackingFilename=untracked",
  ];
  return {
    read: ["/etc/maven/m2.conf"],
    links: [
      { at: ".m2/repository", to: join(home, "repository") },
      { at: ".m2/wrapper", to: join(home, "wrapper") },
      ...prefixOf(which("mvn")).map((prefix) => ({ at: ".m2/logging", to: join(prefix, "conf/logging") })),
    ],
    texts: {
      ".m2/settings.xml": "<settings><offline>true</offline><interactiveMode>false</interactiveMode></settings>",
    },
    env: { MAVEN_OPTS: options.join(" "), MAVEN_USER_HOME: "{caches}/.m2", MAVEN_SKIP_RC: "1" },
  };
}

function gradle(): Needs {
  const home = folder("GRADLE_USER_HOME", ".gradle");
  return {
    links: [
      { at: "gradle-downloads/modules-2", to: join(home, "caches/modules-2") },
      { at: ".gradle/wrapper/dists", to: join(home, "wrapper/dists"), depth: 3 },
    ],
    texts: { ".gradle/gradle.properties": "org.gradle.daemon=false\n" },
    env: { GRADLE_USER_HOME: "{caches}/.gradle", GRADLE_RO_DEP_CACHE: "{caches}/gradle-downloads" },
  };
}

/** Variables that list folders of libraries. */
function searchPaths(...names: string[]): Needs {
  const env = passed(...names);
  return { env, read: Object.values(env).flatMap((list) => list.split(":").filter((path) => path.startsWith("/"))) };
}

function passed(...names: string[]): Record<string, string> {
  return Object.fromEntries(names.flatMap((name) => (process.env[name] ? [[name, process.env[name]]] : [])));
}

function folder(variable: string, inHome: string): string {
  return process.env[variable] || join(homedir(), inHome);
}

/** Where a program is installed, if that is a JDK or a Maven: a wrapper script in ~/bin must not open all of ~. */
function prefixOf(program: string | undefined): string[] {
  const prefix = dirname(dirname((program && realPathIfPresent(program)) ?? "/"));
  return ["lib/jvm.cfg", "bin/m2.conf"].some((marker) => existsSync(join(prefix, marker))) ? [prefix] : [];
}
