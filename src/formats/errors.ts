export type UnreadableReason =
  "not-a-workout" | "unknown-format" | "unknown-export" | "corrupt" | "too-large" | "password" | "unreadable";

/** The only thing a reader throws, whatever the bytes. The message names the cause for a person. */
export class UnreadableFile extends Error {
  override readonly name = "UnreadableFile";
  readonly reason: UnreadableReason;

  constructor(reason: UnreadableReason, message: string, options?: ErrorOptions) {
    super(message, options);
    this.reason = reason;
  }
}
