const characters = new Intl.Segmenter();

/**
 * The start of a text, at most `most` long as `length` counts. It ends between characters as a reader sees them, so a
 * flag, a family or an accented letter is kept whole or left out whole.
 */
export function cut(text: string, most: number): string {
  if (text.length <= most) return text;
  // Where a character ends depends only on what came before and on the one code point after.
  const end = characters.segment(text.slice(0, most + 2)).containing(most)?.index;
  // Copied, since a slice would keep the whole of a huge text in memory.
  return [...text.slice(0, end)].join("");
}

/** The same for the end of a text, which in a path says most. */
export function cutToEnd(text: string, most: number): string {
  if (text.length <= most) return text;
  const dropped = characters.segment(text).containing(text.length - most - 1);
  return [...text.slice((dropped?.index ?? 0) + (dropped?.segment.length ?? 0))].join("");
}

/** For an element's content or a quoted attribute. */
export function escapeHtml(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}
