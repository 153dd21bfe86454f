/** One line that is rewritten in place, on a terminal only. Call it with no text before printing anything else. */
export function showProgress(text = ""): void {
  const { stderr } = process;
  if (!stderr.isTTY) return;
  stderr.cursorTo(0);
  stderr.write(text.slice(0, (stderr.columns || 80) - 1));
  stderr.clearLine(1);
}
