import { readFileSync } from "node:fs";
import { expect, it } from "vitest";

it("ships the licences of the bundled code and font", () => {
  const notices = readFileSync("dist/THIRD-PARTY-NOTICES.txt", "utf8");
  expect(notices).toMatch(/^chart\.js \d.*\n\nThe MIT License/m);
  expect(notices).toMatch(/^@fontsource\/noto-sans-sc \d[^=]*SIL Open Font License/m);
  expect(notices).not.toMatch(/^vitest /m);
});
