import { execFileSync } from "node:child_process";
import { expect, it } from "vitest";
import { makeZip } from "../../reports/index.ts";

const unzip = `
import io, json, sys, zipfile
archive = zipfile.ZipFile(io.BytesIO(sys.stdin.buffer.read()))
print(json.dumps({name: archive.read(name).hex() for name in archive.namelist()}))
`;

it("gives another zip reader the same names and bytes", () => {
  const files = [
    { path: "code/工具/订单 表.py", bytes: Buffer.from("x = 1\r\n".repeat(5000)) },
    { path: "charts/a.png", bytes: Buffer.from([0, 255, 128]) },
    { path: "changes.patch", bytes: Buffer.alloc(0) },
  ];
  const zip = makeZip(files);
  const read = JSON.parse(execFileSync("python3", ["-c", unzip], { input: zip, encoding: "utf8" }));
  expect(read).toEqual(Object.fromEntries(files.map(({ path, bytes }) => [path, bytes.toString("hex")])));
  expect(zip.length).toBeLessThan(2000);
});
