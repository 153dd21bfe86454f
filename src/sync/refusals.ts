import { general, refusalsOf } from "../platform/refusal.ts";

export const syncRefusal = refusalsOf({
  originalMissing: general("gone", "The original file is missing from the archive, or damaged there."),
  readDifferently: general("conflict", "This version reads the file differently. Run `lapwing reprocess`."),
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
