import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, readdirSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { checkSyntax, findPython, locateModule, relatedTests } from "../../src/languages/python/project/index.ts";
import { decodeSource, encodeSource } from "../../src/languages/source.ts";
import { contextFor, folderWith, sandbox } from "./projects.ts";

describe("findPython", () => {
  it("takes the project's .venv, follows editable installs, and runs no .pth file outside the sandbox", async () => {
    const root = folderWith({ "lib/a.py": "", "packages/b/__init__.py": "" });
    const [sibling, keys] = [folderWith({ "c.py": "" }), folderWith({ id_rsa: "" })];
    const plain = await findPython({ root, sandbox });
    execFileSync(plain.executable, ["-m", "venv", "--without-pip", join(root, ".venv")]);
    const site = join(root, ".venv/lib", readdirSync(join(root, ".venv/lib"))[0] ?? "", "site-packages");
    const marker = join(keys, "ran");
    const links = [join(root, "lib"), sibling, keys, homedir()];
    folderWith(
      {
        "a.pth": `${links.join("\n")}\n`,
        "z.pth": `import os; os.system(${JSON.stringify(`touch '${marker}'`)})\n`,
        "__editable___b_finder.py": `MAPPING = {'b': '${root}/packages/b'}\n`,
      },
      site,
    );

    const python = await findPython({ root, sandbox });
    expect(python).toMatchObject({
      executable: join(root, ".venv/bin/python"),
      hasPytest: false,
      version: plain.version,
    });
    expect(python.importRoots.toSorted()).toEqual([".", "lib", "packages"]);
    expect(links.filter((link) => python.readPaths.includes(link))).toEqual([sibling]);
    expect(existsSync(marker)).toBe(false);

    folderWith({ "pytest.py": "" }, site);
    expect((await findPython({ root, sandbox })).hasPytest).toBe(true);
  });

  it("runs a script that poses as the project's interpreter only in the sandbox", async () => {
    const marker = join(folderWith({}), "ran");
    const root = folderWith({ ".venv/bin/python": `#!/bin/sh\ntouch '${marker}'\n` });
    chmodSync(join(root, ".venv/bin/python"), 0o755);
    await expect(findPython({ root, sandbox })).rejects.toThrow(/does not run as Python/);
    expect(existsSync(marker)).toBe(false);
  });

  it("names a --python that is not there", async () => {
    await expect(findPython({ root: folderWith({}), python: "no/such", sandbox })).rejects.toThrow(/--python no\/such/);
  });
});

it.each([
  ["pkg/sub/m.py", "pkg.sub.m", "."],
  ["pkg/__init__.py", "pkg", "."],
  ["pkg/plain/m.py", "pkg.plain.m", "."],
  ["src/app/m.py", "app.m", "src"],
  ["src/utils.py", "utils", "src"],
  ["src/space/inner/m.py", "space.inner.m", "src"],
  ["space/relative.py", "space.relative", "."],
  ["scripts/tool.py", "tool", "scripts"],
  ["my-tools/run-it.v2.py", "run-it_v2", "my-tools"],
  ["工具/模块.py", "工具.模块", "."],
])("locates %s as %s", async (file, name, importRoot) => {
  const packages = ["pkg", "pkg/sub", "src/app", "src/space/inner", "工具"].map((each) => [`${each}/__init__.py`, ""]);
  const text = file.includes("relative") ? "from . import other\n" : "import os\n";
  const { workspace } = await contextFor({ ...Object.fromEntries(packages), [file]: text });
  expect(locateModule(workspace, file)).toEqual({ name, importRoot });
});

describe("encodings", () => {
  it.each([
    ["a BOM and CRLF", Buffer.from("\ufeffx = '中'\r\n"), "x = '中'\r\n"],
    ["latin-1", Buffer.from("# coding: latin-1\nx = '\xe9'\n", "latin1"), "# coding: latin-1\nx = 'é'\n"],
    [
      "GBK on line 2",
      Buffer.from("#!/bin/x\n# -*- coding: gbk -*-\n'\xd6\xd0'", "latin1"),
      "#!/bin/x\n# -*- coding: gbk -*-\n'中'",
    ],
    ["a coding line that comes after code", Buffer.from("x = 'é'\n# coding: gbk\n"), "x = 'é'\n# coding: gbk\n"],
  ])("round-trips %s", (_, bytes, text) => {
    expect(decodeSource("a.py", bytes)).toBe(text);
    expect(Buffer.from(encodeSource("a.py", text, bytes))).toEqual(bytes);
  });

  it("refuses to lose a byte or a character", () => {
    expect(() => decodeSource("a.py", Buffer.from("a = 1\nb = '\xe9'\n", "latin1"))).toThrow(
      /line 2 is not valid utf-8/,
    );
    expect(() => encodeSource("a.py", "# coding: latin-1\n'中'", new Uint8Array())).toThrow(/cannot hold/);
  });
});

it("gives the file, line and cause of a syntax error, and knows Python 2", async () => {
  const faults = await checkSyntax(await contextFor({}), {
    "fine.py": "# coding: gbk\r\nraise SystemExit('中')\r\n",
    "broken.py": "x = 1\nreturn x\n",
    "old.py": "import os\nprint 'hi'\n",
    "older.py": "def f():\n  raise ValueError, 'no'\n",
  });
  expect(faults).toEqual([
    { file: "broken.py", line: 2, cause: expect.stringContaining("'return' outside function") },
    { file: "old.py", line: 2, cause: expect.stringContaining("Python 2") },
    { file: "older.py", line: 2, cause: expect.stringContaining("Python 2") },
  ]);
});

it("finds the tests that reach a file", async () => {
  const { workspace } = await contextFor({
    "src/app/__init__.py": "",
    "src/app/core.py": "",
    "src/app/api.py": "from . import (\n  other,  # why\n  core as c,\n)\n",
    "src/app/other.py": "",
    "tests/test_direct.py": "from app.core import f\n",
    "tests/test_indirect.py": "import os, app.api\n",
    "tests/test_script.py": "run(['python', 'src/app/core.py'])\n",
    "tests/test_unrelated.py": "from app import other\n",
    "tests/fixtures/conftest.py": "from app import api\n",
    "tests/fixtures/test_fixture.py": "",
  });
  expect(await relatedTests(workspace, ["src/app/core.py"])).toEqual([
    "tests/fixtures/test_fixture.py",
    "tests/test_direct.py",
    "tests/test_indirect.py",
    "tests/test_script.py",
  ]);
});
