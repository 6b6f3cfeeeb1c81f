import { useEffect, useState } from "preact/hooks";

/** The address of a view. It is kept in the hash, so that it can be bookmarked. */
export function href(...parts: string[]): string {
  return `#/${parts.map(encodeURIComponent).join("/")}`;
}

export function go(...parts: string[]): void {
  location.hash = href(...parts);
}

/** The parts that were given to `href`. */
export function useRoute(): string[] {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => {
    const update = (): void => setHash(location.hash);
    addEventListener("hashchange", update);
    update();
    return () => removeEventListener("hashchange", update);
  }, []);
  try {
    return hash.split("/").slice(1).filter(Boolean).map(decodeURIComponent);
  } catch {
    return [hash];
  }
}
