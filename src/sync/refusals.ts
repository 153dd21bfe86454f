import { general, refusalsOf } from "../platform/refusal.ts";

export const syncRefusal = refusalsOf({
  originalMissing: general("gone", "The original file is missing from the archive, or damaged there."),
  readDifferently: general("conflict", "This version reads the file differently. Run `lapwing reprocess`."),
  notAppSource: [
    "invalid",
    "Must be your app's own word, in up to 40 small letters, digits, - and _, and not a provider's or one of Lapwing's",
    "source",
  ],
  noDuration: general("invalid", "Is required, unless there is `elapsedS` or there are samples", "activeS"),
  activeOverElapsed: general("invalid", "Must not be above `elapsedS`", "activeS"),
  unevenColumn: general("invalid", "Must have as many values as `timeS`"),
  notFromStart: general("invalid", "Must count seconds from `startTime`"),
  pauseEndsFirst: general("invalid", "Must each end after they start", "pauses"),
  unreadableSamples: general("invalid", ({ why }: { why: string }) => why, "samples"),
  noFiles: general("invalid", "Send at least one file, as multipart/form-data", "file"),
  uploadCutShort: general("invalid", "The upload is cut short, or is not well-formed multipart/form-data", "file"),
  uploadStalled: general(
    "timedOut",
    ({ seconds }: { seconds: number }) => `Nothing of the upload came for ${seconds} seconds. Send it again.`,
  ),
  uploadTooLarge: general(
    "tooLarge",
    ({ gib }: { gib: number }) => `Must not be larger than ${gib} GiB in all`,
    "file",
  ),
  tooManyFiles: general(
    "tooLarge",
    ({ most }: { most: number }) => `Send at most ${most} files at once, or a zip of them`,
    "file",
  ),
});
