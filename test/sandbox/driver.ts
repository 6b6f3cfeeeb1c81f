// Plays xiyou in a process of its own, so that tests can run it as another user and kill it.
import { readFileSync } from "node:fs";
import { bubblewrap } from "../../sandbox/bubblewrap.ts";
import { canaryFault } from "../../sandbox/canary.ts";
import { createSandbox } from "../../sandbox/create.ts";
import { landlock } from "../../sandbox/landlock/backend.ts";
import { unconfined } from "../../sandbox/unconfined.ts";

const { backend: name, abi, launch, widening, hidden } = JSON.parse(readFileSync(0, "utf8"));
const backend = { bubblewrap, landlock: landlock(abi), none: unconfined }[name];
const sandbox = createSandbox(backend, { env: [], read: [], network: false, ...widening }, hidden ?? []);
console.log(JSON.stringify(launch ? await sandbox.run(launch) : { fault: await canaryFault(backend) }));
