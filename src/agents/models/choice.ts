import * as z from "zod";
import { keyVariables } from "../../run/keys.ts";
import type { ModelOptions } from "../../run/options.ts";
import { checked, modelOptions } from "../../run/schemas.ts";
import { modelsFile } from "../../run/user-settings.ts";
import { readUserText } from "../../run/user-text.ts";
import { parseYaml } from "../../run/yaml.ts";
import type { Price } from "./prices.ts";

export const modelRoles = ["wukong", "bajie", "reviewer", "auditor"] as const;
export type ModelRole = (typeof modelRoles)[number];

type RoleChoice = Pick<ModelOptions, "fallbackModel" | "topModel" | "modelTimeout"> & { model?: string };

/** What one source says: the flags, a saved run, the environment or the user's file. It holds no key. */
export interface ModelSettings extends ModelOptions, RoleChoice {
  roles?: Partial<Record<ModelRole, RoleChoice>>;
  /** By provider. */
  baseUrls?: Record<string, string>;
}

export interface ModelChoice extends ModelSettings {
  roles: Partial<Record<ModelRole, RoleChoice>>;
  /** By address, the variable that holds its key. */
  keys: Record<string, string>;
  prices: Record<string, Price>;
}

const { shape } = modelOptions;
const dollars = z.number().min(0);
const roleKeys = {
  model: shape.topModel,
  fallback_model: shape.fallbackModel,
  top_model: shape.topModel,
  model_timeout: shape.modelTimeout,
};
const price = z.strictObject({
  input: dollars,
  output: dollars,
  cached: dollars.optional(),
  cache_write: dollars.optional(),
});
const fileSchema = z.strictObject({
  ...roleKeys,
  max_tokens: shape.maxTokens,
  max_cost: shape.maxCost,
  approve_cost: shape.approveCost,
  roles: z.partialRecord(z.enum(modelRoles), z.strictObject(roleKeys)).default({}),
  keys: z.record(z.url(), z.string().regex(/^[A-Z_][A-Z\d_]*$/, "give a variable's name, not the key")).default({}),
  prices: z.record(z.string(), price).default({}),
});

/** Settles each role's models. The first source to name a setting wins: those given, the environment, the user's file. */
export function chooseModels(...given: ModelSettings[]): ModelChoice {
  const file = readUsersFile();
  for (const name of Object.values(file.keys)) keyVariables.add(name);
  const sources = [...given, fromEnvironment(), file];
  const first = <Key extends keyof ModelOptions>(key: Key): ModelOptions[Key] =>
    sources.find((source) => source[key] !== undefined)?.[key];
  const roleChoice = (role: ModelRole): RoleChoice => {
    const of = <Key extends keyof RoleChoice>(key: Key): RoleChoice[Key] =>
      sources.map((source: ModelSettings) => source.roles?.[role]?.[key] ?? (source as RoleChoice)[key]).find(Boolean);
    return {
      model: of("model"),
      fallbackModel: of("fallbackModel"),
      topModel: of("topModel"),
      modelTimeout: of("modelTimeout"),
    };
  };
  const roles = Object.fromEntries(modelRoles.map((role) => [role, roleChoice(role)]));
  // An address belongs to the provider of the model that it was set with, whichever model is chosen over that one.
  const provider = providerIn(roles.wukong?.model) ?? "";
  const baseUrls: Record<string, string> = {};
  for (const source of sources.toReversed()) {
    Object.assign(baseUrls, source.baseUrls);
    if (source.baseUrl) baseUrls[providerIn(source.roles?.wukong?.model ?? source.model) ?? provider] = source.baseUrl;
  }
  const caps = { maxTokens: first("maxTokens"), maxCost: first("maxCost"), approveCost: first("approveCost") };
  return { roles, baseUrl: baseUrls[provider], baseUrls, ...caps, keys: file.keys, prices: file.prices };
}

function fromEnvironment(): ModelSettings {
  const read = <Value>(name: string, schema: z.ZodType<Value>, isNumber: boolean = false): Value => {
    const text = process.env[name]?.trim() || undefined;
    const value = text && isNumber ? Number(text) : text;
    return checked(z.object({ [name]: schema }), { [name]: value }, "The environment")[name] as Value;
  };
  const ofRole = (prefix: string): RoleChoice => ({
    model: read(`${prefix}_MODEL`, shape.topModel),
    fallbackModel: read(`${prefix}_FALLBACK_MODEL`, shape.fallbackModel),
    topModel: read(`${prefix}_TOP_MODEL`, shape.topModel),
    modelTimeout: read(`${prefix}_MODEL_TIMEOUT`, shape.modelTimeout),
  });
  return {
    ...ofRole("XIYOU"),
    roles: Object.fromEntries(modelRoles.map((role) => [role, ofRole(`XIYOU_${role.toUpperCase()}`)])),
    baseUrl: read("XIYOU_BASE_URL", shape.baseUrl),
    maxTokens: read("XIYOU_MAX_TOKENS", shape.maxTokens, true),
    maxCost: read("XIYOU_MAX_COST", shape.maxCost, true),
    approveCost: read("XIYOU_APPROVE_COST", shape.approveCost, true),
  };
}

function readUsersFile(): ModelChoice {
  const path = modelsFile();
  // A pretty error quotes the line, which may hold a key.
  const file = checked(fileSchema, parseYaml(readUserText(path), path, { prettyErrors: false }) ?? {}, path);
  const ofRole = (keys: z.output<z.ZodObject<typeof roleKeys>>): RoleChoice => ({
    model: keys.model,
    fallbackModel: keys.fallback_model,
    topModel: keys.top_model,
    modelTimeout: keys.model_timeout,
  });
  return {
    ...ofRole(file),
    roles: Object.fromEntries(Object.entries(file.roles).map(([role, keys]) => [role, ofRole(keys)])),
    maxTokens: file.max_tokens,
    maxCost: file.max_cost,
    approveCost: file.approve_cost,
    keys: file.keys,
    prices: file.prices,
  };
}

function providerIn(spec: string | undefined): string | undefined {
  return spec?.split(":")[0];
}
