/** What can be odd about a file, and the words by which a warning of it is known. Stored warnings rely on them. */
const WORDS = {
  cutShort: "The file is cut short.",
  partCorrupt: "Part of the file is corrupt",
  checksum: "The file's checksum does not match.",
  malformed: "The XML is malformed",
  valuesLeftOut: "Some values were left out:",
  otherFileUnread: "Another file in the zip was not read:",
  noZone: "The times name no time zone",
  localTimeOnly: "The device knew the local time but not the time zone",
  datedByCreation: "The device had no clock, so the file's creation time was used.",
  noDate: "The device had no clock, so the date is not real.",
  clockCorrected: "The device's clock was corrected",
  rolledOver: "The device's date was 1,024 weeks early",
  repeatedStretch: "The file holds the same stretch of time twice.",
  impossibleTotal: "is impossible;",
  missingTotals: "Worked out from the samples:",
} as const;

export type WarningCode = keyof typeof WORDS;
export const WARNING_CODES = Object.keys(WORDS) as WarningCode[];

/** A sentence in English. It does not compile without the words of a code, by which an app says it in another. */
export type Warning = `${string}${(typeof WORDS)[WarningCode]}${string}`;

/** A warning may go on to quote the file or another warning, so the first words count. */
export function codeOfWarning(warning: string): WarningCode | undefined {
  const at = (code: WarningCode): number => warning.indexOf(WORDS[code]);
  return WARNING_CODES.filter((code) => at(code) >= 0).sort((a, b) => at(a) - at(b))[0];
}
