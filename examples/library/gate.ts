// Check the changes that are not yet committed.
import { gate } from "xiyou";

const { status, gate: facts } = await gate({ base: "HEAD", budget: "2s" });
for (const { rule, file, scope } of facts.findings) console.log(`${rule}: ${scope} in ${file}`);
console.log(`gate: ${status}`);
