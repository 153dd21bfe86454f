import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { crc16 } from "./crc.ts";

const viewOf = (bytes) => new DataView(Uint8Array.from(bytes).buffer);

describe("the checksum", () => {
  it("gives the check value of CRC-16/ARC", () => {
    expect(crc16(viewOf(Buffer.from("123456789")), 0, 9, 0)).toBe(0xbb3d);
  });

  it("equals long division, wherever it is stopped and continued", () => {
    const anyBytes = fc.oneof(fc.uint8Array({ maxLength: 40 }), fc.uint8Array({ maxLength: 10_000, size: "max" }));
    fc.assert(
      fc.property(anyBytes, fc.nat(), (bytes, place) => {
        let expected = 0;
        for (const byte of bytes) {
          expected ^= byte;
          for (let bit = 0; bit < 8; bit++) expected = (expected >>> 1) ^ (expected & 1 && 0xa001);
        }
        const [view, stop] = [viewOf(bytes), place % (bytes.length + 1)];
        expect(crc16(view, stop, bytes.length, crc16(view, 0, stop, 0))).toBe(expected);
      }),
      { seed: 16, numRuns: 100 },
    );
  });
});
