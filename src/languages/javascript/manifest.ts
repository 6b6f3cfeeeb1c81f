export interface Manifest {
  scripts?: Record<string, string>;
  dependencies?: Record<string, string>;
  devDependencies?: Record<string, string>;
  bin?: string | Record<string, string>;
  [field: string]: unknown;
}

/** What a package.json says. Undefined for a broken one, which is named when a module is loaded. */
export function parseManifest(text: string): Manifest | undefined {
  try {
    return Object(JSON.parse(text.replace(/^\ufeff/, "")));
  } catch {
    return undefined;
  }
}
