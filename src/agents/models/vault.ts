import { secretsIn } from "../../judge/guardrails/secrets.ts";
import { keyVariables } from "../../run/keys.ts";
import type { Stage } from "../agent.ts";

const privateKey: RegExp = /-----BEGIN [A-Z ]*PRIVATE KEY-----(?:[\s\S]*?-----END [A-Z ]*-----|[\w+/=\s\\]*)/g;
const standIn: RegExp = /XIYOU_HIDDEN_[A-Z]+_/g;

/** Swaps text shaped like a credential for a stand-in, and back. Once seen, a value is hidden wherever it turns up. */
export class Vault {
  private readonly standIns: Map<string, string> = new Map();

  remember(secret: string): void {
    // Letters only: `secretsIn` takes capitals for the name of a key, and not for one.
    const serial = String(this.standIns.size).replace(/\d/g, (digit) => String.fromCharCode(65 + Number(digit)));
    if (!this.standIns.has(secret)) this.standIns.set(secret, `XIYOU_HIDDEN_${serial}_`);
  }

  hide(text: string): string {
    for (const [block] of text.matchAll(privateKey)) this.remember(block);
    let hidden = text;
    for (const [secret, name] of this.standIns) hidden = hidden.replaceAll(secret, name);
    // One secret can shadow another on its line.
    const more = secretsIn(hidden, "").filter(({ key }) => !this.standIns.has(key) && key.replace(standIn, "") !== "");
    for (const { key } of more) this.remember(key);
    return more.length > 0 ? this.hide(hidden) : hidden;
  }

  /** With `source`, only the secrets that it holds: a model can spell the stand-in of one that it never saw. */
  reveal(text: string, source?: string): string {
    // Last first, since a later secret may hold the stand-in of an earlier one.
    return [...this.standIns]
      .filter(([secret]) => source?.includes(this.reveal(secret)) ?? true)
      .reduceRight((sofar, [secret, name]) => sofar.replaceAll(name, () => secret), text);
  }
}

const vaults: WeakMap<Stage["workspace"], Vault> = new WeakMap();

/** The run's vault. It starts with the models' keys, and the values that `--env` lets into the sandbox, which a test may print. */
export function vaultOf({ workspace, sandbox }: Stage): Vault {
  const known = vaults.get(workspace);
  if (known) return known;
  const vault = new Vault();
  for (const name of [...keyVariables, ...sandbox.widening.env]) {
    const value = process.env[name]?.trim() ?? "";
    if (value.length >= 8) vault.remember(value);
  }
  vaults.set(workspace, vault);
  return vault;
}
