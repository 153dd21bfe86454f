import type { Readable } from "node:stream";

/** Keys are paths of letters, digits, `-` and `_`, made by us and never taken from a user. */
export interface Blobs {
  /** Resolves once the content is durable. A reader sees all of it or none. */
  put(key: string, content: Uint8Array | Readable): Promise<void>;
  get(key: string): Promise<Buffer | null>;
  /** For content too large to hold in memory. */
  stream(key: string): Promise<Readable | null>;
  /** Every key under a prefix that ends in `/`, or under the empty one. */
  list(prefix: string): AsyncIterable<string>;
  delete(key: string): Promise<void>;
  /** Everything under a prefix that ends in `/`. */
  deleteAll(prefix: string): Promise<void>;
  /** Removes what writes that were killed have left, for a store that does not do so itself. */
  sweep?(): Promise<void>;
}

/** An athlete's blobs all live here and are never shared, so that erasure is one sweep. */
export function athletePrefix(athleteId: string): string {
  return `athletes/${athleteId}/`;
}

export function isKey(name: string): boolean {
  return /^[\w-]+(\/[\w-]+)*$/.test(name);
}

export function checkedKey(key: string): string {
  if (!isKey(key.replace(/\/$/, ""))) throw new Error(`"${key}" is not a blob key.`);
  return key;
}

/** Everything may be listed at once, though never deleted at once. */
export function checkedPrefix(prefix: string): string {
  return prefix && checkedKey(prefix);
}
