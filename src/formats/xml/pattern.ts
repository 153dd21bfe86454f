import type { Name } from "./names.ts";

/** An opening or closing tag with no attributes, and the bytes that last stood for it, its indent included. */
export interface Tag {
  name: Name;
  closes: boolean;
  at: number;
  length: number;
  /** The tag that came after this one last time. */
  next: Tag | null;
}

/**
 * A track is the same few tags in the same order, thousands of times. Bytes that equal ones already checked need no
 * more than that comparison, so this learns the order, and says which tag to try first.
 */
export class Pattern {
  private readonly opening = new Map<Name, Tag>();
  private readonly closing = new Map<Name, Tag>();
  private last: Tag | null = null;

  expected(): Tag | null {
    return this.last?.next ?? null;
  }

  follow(tag: Tag): void {
    this.last = tag;
  }

  learn(name: Name, closes: boolean, from: number, to: number): void {
    const tag = this.tagOf(name, closes);
    tag.at = from;
    tag.length = to - from;
    if (this.last) this.last.next = tag;
    this.last = tag;
  }

  /** For a tag that must be read each time, although what follows it can be learnt. */
  pass(name: Name, closes: boolean): void {
    if (this.last) this.last.next = null;
    this.last = this.tagOf(name, closes);
  }

  private tagOf(name: Name, closes: boolean): Tag {
    const tags = closes ? this.closing : this.opening;
    let tag = tags.get(name);
    if (!tag) {
      tag = { name, closes, at: 0, length: 0, next: null };
      tags.set(name, tag);
    }
    return tag;
  }
}
