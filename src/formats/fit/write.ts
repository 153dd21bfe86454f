import { crc16 } from "./crc.ts";

const NUMBERS = {
  enum: { code: 0x00, bytes: 1 },
  uint16: { code: 0x84, bytes: 2 },
  uint32: { code: 0x86, bytes: 4 },
  uint32z: { code: 0x8c, bytes: 4 },
};
const STRING = 0x07;
const LONGEST_STRING_BYTES = 254;
const HEADER_BYTES = 14;
const PROTOCOL_1_0 = 0x10;
const PROFILE_VERSION = 2132;
const DEFINITION = 0x40;

/** A field's number, type and value. An empty string is left out, and a long one cut between characters. */
export type FitField = [number, keyof typeof NUMBERS, number] | [number, "string", string];
export type FitMessage = [number, FitField[]];

/** For small files: each message is preceded by its own definition. */
export function writeFitFile(messages: FitMessage[]): Buffer {
  const file = Buffer.concat([Buffer.alloc(HEADER_BYTES), ...messages.map(encodeMessage), Buffer.alloc(2)]);
  const view = new DataView(file.buffer, file.byteOffset, file.length);
  const end = file.length - 2;
  file.set([HEADER_BYTES, PROTOCOL_1_0]);
  file.writeUInt16LE(PROFILE_VERSION, 2);
  file.writeUInt32LE(end - HEADER_BYTES, 4);
  file.write(".FIT", 8);
  file.writeUInt16LE(crc16(view, 0, 12, 0), 12);
  file.writeUInt16LE(crc16(view, 0, end, 0), end);
  return file;
}

function encodeMessage([message, fields]: FitMessage): Buffer {
  const encoded = fields.filter(([, , value]) => value !== "").map(encodeField);
  const layout = encoded.flatMap(({ number, code, bytes }) => [number, bytes.length, code]);
  const definition = [DEFINITION, 0, 0, message & 0xff, message >> 8, encoded.length, ...layout];
  return Buffer.concat([Buffer.from([...definition, 0]), ...encoded.map(({ bytes }) => bytes)]);
}

function encodeField([number, type, value]: FitField): { number: number; code: number; bytes: Buffer } {
  if (type === "string") {
    const room = Buffer.alloc(LONGEST_STRING_BYTES + 1);
    return { number, code: STRING, bytes: room.subarray(0, room.write(value, 0, LONGEST_STRING_BYTES) + 1) };
  }
  const bytes = Buffer.alloc(NUMBERS[type].bytes);
  bytes.writeUIntLE(Math.min(Math.round(value), 256 ** bytes.length - 2), 0, bytes.length);
  return { number, code: NUMBERS[type].code, bytes };
}
