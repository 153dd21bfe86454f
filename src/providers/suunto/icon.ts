import { crc32, deflateSync } from "node:zlib";

const SIDE = 300;
const SIGNATURE = Buffer.from("89504e470d0a1a0a", "hex");
/** Of each bar, in pixels: a warm-up, three efforts with rests between, and a cool-down. */
const BARS = [0, 70, 170, 50, 170, 50, 170, 70, 40, 0];
const BASELINE = 235;

/** A guide must come with a PNG of 300 by 300 pixels. This one shows a workout's profile, white on black. */
export function guideIcon(): Buffer {
  // Each row begins with the number of its filter, which is none.
  const rows = Buffer.alloc((SIDE + 1) * SIDE);
  for (let x = 0; x < SIDE; x++) {
    const height = BARS[Math.floor((x * BARS.length) / SIDE)] ?? 0;
    for (let y = BASELINE - height; y < BASELINE; y++) rows[y * (SIDE + 1) + 1 + x] = 0xff;
  }
  const header = Buffer.concat([uint32(SIDE), uint32(SIDE), Buffer.from([8, 0, 0, 0, 0])]);
  return Buffer.concat([
    SIGNATURE,
    chunk("IHDR", header),
    chunk("IDAT", deflateSync(rows)),
    chunk("IEND", Buffer.alloc(0)),
  ]);
}

function chunk(type: string, data: Buffer): Buffer {
  const body = Buffer.concat([Buffer.from(type), data]);
  return Buffer.concat([uint32(data.length), body, uint32(crc32(body))]);
}

function uint32(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(value);
  return bytes;
}
