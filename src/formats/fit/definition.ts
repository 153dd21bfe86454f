/** Where one field lies in a message, and how it is stored. */
export interface Field {
  number: number;
  offset: number;
  size: number;
  /** The low five bits of the FIT base type. For a developer field, the index of the app that wrote it. */
  type: number;
}

/** The layout of the data messages that follow under one local number. */
export interface Definition {
  message: number;
  littleEndian: boolean;
  /** Of a data message, without its header byte. */
  size: number;
  fields: Field[];
  developerFields: Field[];
}

const ENUM = 0;
const SINT8 = 1;
const UINT8 = 2;
const SINT16 = 3;
const UINT16 = 4;
const SINT32 = 5;
const UINT32 = 6;
const FLOAT32 = 8;
const FLOAT64 = 9;
const UINT8Z = 10;
const UINT16Z = 11;
const UINT32Z = 12;
const BYTE = 13;

const WIDTHS = [1, 1, 1, 2, 2, 4, 4, 1, 4, 8, 1, 2, 4, 1, 8, 8, 8];

export interface IntegerType {
  bytes: number;
  signed: boolean;
  invalid: number;
}

export const INTEGERS: Partial<Record<number, IntegerType>> = {
  [ENUM]: { bytes: 1, signed: false, invalid: 0xff },
  [SINT8]: { bytes: 1, signed: true, invalid: 0x7f },
  [UINT8]: { bytes: 1, signed: false, invalid: 0xff },
  [SINT16]: { bytes: 2, signed: true, invalid: 0x7fff },
  [UINT16]: { bytes: 2, signed: false, invalid: 0xffff },
  [SINT32]: { bytes: 4, signed: true, invalid: 0x7fffffff },
  [UINT32]: { bytes: 4, signed: false, invalid: 0xffffffff },
  [UINT8Z]: { bytes: 1, signed: false, invalid: 0 },
  [UINT16Z]: { bytes: 2, signed: false, invalid: 0 },
  [UINT32Z]: { bytes: 4, signed: false, invalid: 0 },
  [BYTE]: { bytes: 1, signed: false, invalid: 0xff },
};

const HAS_DEVELOPER_FIELDS = 0x20;
const FIELD_COUNT_AT = 5;

/** Where the definition whose header byte is at `at` ends, or null if the bytes up to `limit` hold none. */
export function definitionEnd(view: DataView, at: number, limit: number): number | null {
  if (at + FIELD_COUNT_AT >= limit || view.getUint8(at + 2) > 1) return null;
  let end = listEnd(view, at + FIELD_COUNT_AT);
  if (view.getUint8(at) & HAS_DEVELOPER_FIELDS) end = end < limit ? listEnd(view, end) : limit + 1;
  return end <= limit ? end : null;
}

/** A list of fields is a count, then three bytes for each: number, size and type. */
function listEnd(view: DataView, countAt: number): number {
  return countAt + 1 + 3 * view.getUint8(countAt);
}

export function readDefinition(view: DataView, at: number, end: number): Definition {
  let offset = 0;
  const readList = (from: number, to: number, typeOf: (declared: number, size: number) => number): Field[] => {
    const fields: Field[] = [];
    for (let entry = from + 1; entry < to; entry += 3) {
      const size = view.getUint8(entry + 1);
      if (size > 0)
        fields.push({ number: view.getUint8(entry), offset, size, type: typeOf(view.getUint8(entry + 2), size) });
      offset += size;
    }
    return fields;
  };
  const nativeEnd = listEnd(view, at + FIELD_COUNT_AT);
  const fields = readList(at + FIELD_COUNT_AT, nativeEnd, typeThatFits);
  const developerFields = readList(nativeEnd, end, (app) => app);
  const littleEndian = view.getUint8(at + 2) === 0;
  return { message: view.getUint16(at + 3, littleEndian), littleEndian, size: offset, fields, developerFields };
}

/** Some devices declare a field narrower than its type. The size is what moves the stream, so the size wins. */
export function typeThatFits(baseType: number, size: number): number {
  const type = baseType & 0x1f;
  if ((WIDTHS[type] ?? Number.POSITIVE_INFINITY) <= size) return type;
  return size === 2 ? UINT16 : UINT8;
}

/** Reads one number, or the first of an array. Each type has a value that means "invalid", which reads as NaN. */
export function readNumber(view: DataView, at: number, type: number, littleEndian: boolean): number {
  if (type === FLOAT32) return finite(view.getFloat32(at, littleEndian));
  if (type === FLOAT64) return finite(view.getFloat64(at, littleEndian));
  const integer = INTEGERS[type];
  if (!integer) return Number.NaN;
  const { bytes, signed, invalid } = integer;
  const bits =
    bytes === 1 ? view.getUint8(at) : bytes === 2 ? view.getUint16(at, littleEndian) : view.getUint32(at, littleEndian);
  if (bits === invalid) return Number.NaN;
  return signed && bits > invalid ? bits - 2 ** (8 * bytes) : bits;
}

function finite(value: number): number {
  return Number.isFinite(value) ? value : Number.NaN;
}

/** Reads the data message whose first field is at `at`. `time` is its own timestamp or else the latest one seen. */
export type MessageReader = (at: number, time: number) => void;
