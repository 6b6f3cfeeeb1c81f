import { expect, it } from "vitest";
import { repointed } from "../../src/languages/repointed.ts";

const scripts = '[project.scripts]\na = "p.a:main"\n';
const setup = "setup(\n  version='1',\n  packages=['a', 'b'],\n  entry_points={'console_scripts': ['a=a:main']})";

it.each([
  ["package.json", '{"bin":{"a":"a.js"}}', "a.js", "b.js", ["bin"]],
  ["package.json", '{"bin":{"a":"a.js"}}', '"a":', '"b":"b.js","a":', []],
  ["package.json", '{"exports":{".":"./a.js"}}', '".":', '"./b":"./b.js",".":', []],
  ["package.json", '{"exports":{"./*":"./*.js"}}', '"./*":', '"./b":"./c.js","./*":', ["exports"]],
  ["package.json", '{"exports":{"default":"./a.js"}}', '"default"', '"node":"./b.js","default"', ["exports"]],
  ["package.json", '{"main":"a.js"}', "{", '{"exports":"./a.js",', ["exports"]],
  ["package.json", '{"main":"a.js"}', "{", '\uFEFF{\r\n"version":"2.0.0",', []],
  ["package.json", '{"main":"a.js"}', "}", "", ["text that does not parse"]],
  ["pyproject.toml", scripts, "p.a", "p.b", ["project.scripts"]],
  ["pyproject.toml", scripts, "a =", 'b = "p.b:main"\na =', []],
  ["pyproject.toml", '[project.entry-points.x]\na = "p:a"', "p:a", "p:b", ["project.entry-points"]],
  ["pyproject.toml", '[tool.setuptools]\npackages = ["a", "b"]', ', "b"', "", ["tool.setuptools.packages"]],
  ["pyproject.toml", '[tool.setuptools.packages.find]\nwhere = ["src"]', "src", "lib", ["tool.setuptools.packages"]],
  ["pyproject.toml", `${scripts}[tool.ruff]\nline-length = 80`, "80", "90", []],
  ["setup.cfg", "[options.entry_points]\nconsole_scripts =\n  a = a:main\n", "a:main", "b:main", ["entry_points"]],
  ["setup.cfg", "[options]\npackages =\n  a\n  b\nzip_safe = no", "  b\n", "", ["packages"]],
  ["setup.cfg", "[options]\npackages = a\nzip_safe = no", "no", "yes", []],
  ["setup.py", setup, "a:main", "b:main", ["entry_points"]],
  ["setup.py", setup, ", 'b'", "", ["packages"]],
  ["setup.py", setup, "'1',\n  packages=['a', 'b']", '"2",\n  packages=[\n"a",  # first\n"b",\n]', []],
])("%s: %j with %j as %j", (file, text, from, to, expected) => {
  expect(repointed(file, () => [text, text.replace(from, to)])).toEqual(expected);
});
