import { SEMICIRCLES_PER_DEGREE } from "./profile.ts";
import type { Sample } from "./track.ts";

const TYPES = {
  enum: { code: 0x00, size: 1 },
  u8: { code: 0x02, size: 1 },
  u16: { code: 0x84, size: 2 },
  s32: { code: 0x85, size: 4 },
  u32: { code: 0x86, size: 4 },
  u32z: { code: 0x8c, size: 4 },
  f32: { code: 0x88, size: 4 },
  byte: { code: 0x0d, size: 1 },
  text: { code: 0x07, size: 32 },
};

/** Undefined is written as FIT's "invalid". */
type Value = number | string | undefined;

/** A field's number, type and value, or list of values. */
export type Field = [number, keyof typeof TYPES, (Value | Value[])?];

export interface FitWriter {
  message(global: number, fields: Field[], developerFields?: Field[]): void;
  /** The one message that is written thousands of times, so it has a path of its own. */
  record(timestamp: number, sample: Sample): void;
  finish(): Uint8Array;
}

const HEADER_BYTES = 14;
const RECORD: Field[] = [
  [253, "u32"],
  [0, "s32"],
  [1, "s32"],
  [5, "u32"],
  [2, "u16"],
  [6, "u16"],
  [7, "u16"],
  [3, "u8"],
  [4, "u8"],
];
const RECORD_BYTES = 25;
/** With its definition. */
const LARGEST_MESSAGE_BYTES = 1024;
const LOCAL_NUMBERS = 16;

/** A message type must have the same fields each time it is written. */
export function fitWriter(expectedRecords: number): FitWriter {
  let bytes = Buffer.alloc(expectedRecords * (RECORD_BYTES + 1) + 1024);
  let view = new DataView(bytes.buffer);
  let at = HEADER_BYTES;
  const locals: number[] = [];
  let definitions = 0;

  function begin(global: number, fields: Field[], developerFields: Field[] = []): void {
    if (at + LARGEST_MESSAGE_BYTES > bytes.length) {
      const larger = Buffer.alloc(bytes.length * 2);
      bytes.copy(larger);
      bytes = larger;
      view = new DataView(bytes.buffer);
    }
    let local = locals.indexOf(global);
    if (local < 0) {
      local = definitions++ % LOCAL_NUMBERS;
      locals[local] = global;
      const layout = fields.flatMap((field) => [field[0], sizeOf(field), TYPES[field[1]].code]);
      const extra = developerFields.flatMap((field) => [field[0], sizeOf(field), 0]);
      if (extra.length > 0) layout.push(developerFields.length, ...extra);
      bytes.set(
        [(extra.length > 0 ? 0x60 : 0x40) | local, 0, 0, global & 0xff, global >> 8, fields.length, ...layout],
        at,
      );
      at += 6 + layout.length;
    }
    bytes[at++] = local;
  }

  function put(type: Field[1], value: Value): void {
    const { size } = TYPES[type];
    const invalid = 256 ** size - 1;
    if (typeof value === "string") bytes.write(value, at, size - 1);
    else if (type === "s32") view.setInt32(at, scaled(value ?? Number.NaN, 1, 0x7fffffff), true);
    else if (value === undefined || Number.isNaN(value)) bytes.fill(0xff, at, at + size);
    else if (type === "f32") view.setFloat32(at, value, true);
    else bytes.writeUIntLE(Math.min(invalid, Math.max(0, Math.round(value))), at, size);
    at += size;
  }

  return {
    message(global, fields, developerFields = []) {
      begin(global, fields, developerFields);
      for (const [, type, value] of [...fields, ...developerFields]) {
        if (Array.isArray(value)) for (const each of value) put(type, each);
        else put(type, value);
      }
    },
    record(timestamp, sample) {
      begin(20, RECORD);
      view.setUint32(at, timestamp, true);
      view.setInt32(at + 4, scaled(sample.lat, SEMICIRCLES_PER_DEGREE, 0x7fffffff), true);
      view.setInt32(at + 8, scaled(sample.lon, SEMICIRCLES_PER_DEGREE, 0x7fffffff), true);
      view.setUint32(at + 12, scaled(sample.distanceM, 100, 0xffffffff), true);
      view.setUint16(at + 16, scaled(sample.altitudeM + 500, 5, 0xffff), true);
      view.setUint16(at + 18, scaled(sample.speedMps, 1000, 0xffff), true);
      view.setUint16(at + 20, scaled(sample.powerW, 1, 0xffff), true);
      view.setUint8(at + 22, scaled(sample.heartRate, 1, 0xff));
      view.setUint8(at + 23, scaled(sample.cadence, 1, 0xff));
      at += RECORD_BYTES - 1;
    },
    finish() {
      bytes.set([HEADER_BYTES, 0x20]);
      bytes.writeUInt16LE(2132, 2);
      bytes.writeUInt32LE(at - HEADER_BYTES, 4);
      bytes.write(".FIT", 8);
      bytes.writeUInt16LE(crc(bytes, 12), 12);
      bytes.writeUInt16LE(crc(bytes, at), at);
      return bytes.subarray(0, at + 2);
    },
  };
}

function sizeOf([, type, value]: Field): number {
  return TYPES[type].size * (Array.isArray(value) ? value.length : 1);
}

function scaled(value: number, scale: number, invalid: number): number {
  return Number.isNaN(value) ? invalid : Math.floor(value * scale + 0.5);
}

/** CRC-16/ARC, a byte at a time. */
const CRC_OF_BYTE = Uint16Array.from({ length: 256 }, (_, byte) => {
  let value = byte;
  for (let bit = 0; bit < 8; bit++) value = value & 1 ? (value >>> 1) ^ 0xa001 : value >>> 1;
  return value;
});

function crc(bytes: Uint8Array, length: number): number {
  let value = 0;
  for (let i = 0; i < length; i++) value = (value >>> 8) ^ (CRC_OF_BYTE[(value ^ (bytes[i] ?? 0)) & 0xff] ?? 0);
  return value;
}
