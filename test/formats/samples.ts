import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import Database from "libsql";
import { project } from "../e2e/cli.ts";

/** A project that holds one folder of test/samples. A `dot-` becomes a dot, and a file of SQL becomes its database. */
export function sample(name: string) {
  const place = project({});
  const folder = join("test/samples", name);
  for (const file of filesIn(folder)) {
    const text = readFileSync(join(folder, file), "utf8")
      .replaceAll("@ROOT@", place.root)
      .replaceAll("@TMP@", join(place.home, "tmp"));
    const path = file.replace(/^dot-/, ".");
    if (!path.endsWith(".sql")) place.write(path, text);
    else runSql(place.write(path.slice(0, -".sql".length), ""), text);
  }
  return {
    ...place,
    out: join(place.root, "out"),
    /** Makes a file one that a newer xiyou wrote. */
    raise: (path: string) => place.write(path, place.read(path).replace(/(?<=[vV]ersion"?: ?)1\b/, "2")),
    contents: () => Object.fromEntries(filesIn(place.root).map((file) => [file, place.read(file)])),
  };
}

export function runSql(path: string, sql: string) {
  const database = new Database(path);
  database.exec(sql);
  database.close();
}

export function filesIn(folder: string) {
  return readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((file) =>
    statSync(join(folder, file)).isFile(),
  );
}
