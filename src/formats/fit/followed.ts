import { isReferenceText } from "../../vocabulary/reference.ts";
import type { Definition, MessageReader } from "./definition.ts";
import { SESSION } from "./profile.ts";
import { type Descriptions, developerKey } from "./record-fields.ts";

const SUUNTO_GUIDES = "suuntoplus_plugin_external_id";

/** Suunto lists the guides that were used in one field of the session, with NULs between. Adds ours to `into`. */
export function withGuides(
  reader: MessageReader | null,
  view: DataView,
  { message, developerFields }: Definition,
  descriptions: Descriptions,
  into: string[],
): MessageReader | null {
  const field = developerFields.find(
    ({ type: app, number }) => descriptions.get(developerKey(app, number))?.text === SUUNTO_GUIDES,
  );
  if (message !== SESSION || !field) return reader;
  return (at, time) => {
    reader?.(at, time);
    const listed = Buffer.from(view.buffer, view.byteOffset + at + field.offset, field.size).toString("latin1");
    into.push(...listed.split("\0").filter(isReferenceText));
  };
}
