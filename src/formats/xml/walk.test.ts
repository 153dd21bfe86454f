import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { startBreathing } from "../breathe.ts";
import { expectSameAsSaxes } from "../testing/xml-oracle.ts";
import { readDecimal } from "./decimal.ts";
import { Values } from "./values.ts";
import { walkXml } from "./walk.ts";

const walk = (text, close = (_name, _text) => {}) => walkXml(Buffer.from(text), { open() {}, close }, startBreathing());
const joined = (piece, maxLength) => fc.array(piece, { maxLength }).map((pieces) => pieces.join(""));

const ENTITIES = ["&amp;", "&lt;", "&#65;", "&#x1F6B2;", "&#X41;", "&#0;", "&#xD83D;", "&#13;", "&eacute;"];
const LETTERS = ["1.5", " ", "\n  ", "\r\n", "\r", "\t", "é", "]", ";", "&", "&#", ...ENTITIES];
const MARKUP = ["<![CDATA[<a>&amp;]]]>", "<!-- <a> & - -->", "<?app go?>", "'", '"', " > "];
const FAULTS = ["<", ">", "&", "/", '"', "=", " ", "\0", "]]>", "--", "<!", "</a>", "<a>", ' a="1"', "1", ""];

const name = fc.constantFrom("a", "ab", "Time", "Times", "ns3:Time", "é");
const attributes = fc
  .uniqueArray(fc.tuple(name, joined(fc.constantFrom(...LETTERS), 3), fc.constantFrom('"', "'")), {
    selector: ([key]) => key,
    maxLength: 2,
  })
  .map((all) => all.map(([key, value, quote]) => ` ${key}=${quote}${value}${quote}`).join(""));
const { element } = fc.letrec((tie) => ({
  content: fc.oneof({ maxDepth: 3 }, fc.constantFrom(...LETTERS, ...MARKUP), tie("element")),
  // Repeated, since the tokenizer takes a shorter way through what it has seen before.
  element: fc
    .tuple(name, fc.oneof(fc.constantFrom("", "", " "), attributes), joined(tie("content"), 4), fc.nat(3))
    .map(([tag, rest, content, times]) =>
      times === 0 ? `<${tag}${rest}/>` : `<${tag}${rest}>${content.repeat(times)}</${tag}>`,
    ),
}));
const document = joined(element, 3).map((body) => `<?xml version="1.0"?><!-- made up --><r>${body}${body}</r>`);

describe("the XML tokenizer", () => {
  it("reads what saxes reads, and finds a fault where saxes does", async () => {
    const property = fc.asyncProperty(
      document,
      fc.nat(),
      fc.nat(2),
      fc.constantFrom(...FAULTS),
      async (text, place, lost, put) => {
        const at = place % text.length;
        await expectSameAsSaxes(Buffer.from(text));
        await expectSameAsSaxes(Buffer.from(text.slice(0, at) + put + text.slice(at + lost)));
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 500 });
  });

  it("says of a file cut anywhere that it is cut short", async () => {
    const text = `<?xml version="1.0"?><!-- a --><gpx a = '&lt;'><b>1</b><b>&#65;</b ><c/><![CDATA[d]]></gpx>`;
    expect(await walk(text)).toBeNull();
    for (let end = 0; end < text.length; end++) expect(await walk(text.slice(0, end))).toBe("The file is cut short.");
  });

  it.each([
    ["<b></c>", "2:7: expected the closing tag of b."],
    ['<b c="1" c="2"/>', "2:11: a second attribute c."],
    ["<ele>1<3</ele>", "2:8: expected a name."],
    ["<ele>1\v</ele>", "2:7: a character that XML does not allow."],
    ["<name>a\0</name>", "2:8: a character that XML does not allow."],
    ["<name>I <3", "2:14: expected the closing tag of name."],
    ["<b c=1/>", '2:6: expected ".'],
    ["\0", "2:1: a character that XML does not allow."],
  ])("says where %j goes wrong, and how", async (body, fault) => {
    expect(await walk(`<a>\n${body}</a>`)).toBe(`The XML is malformed at ${fault}`);
  });

  it("takes a bare < or a control character in a title for text", async () => {
    const texts = [];
    const text = "<a><name>I <3\vhills <</name><Notes><![CDATA[up\x1bhill]]> < 5</Notes></a>";
    expect(await walk(text, (_, each) => texts.push(String(each)))).toBeNull();
    expect(texts).toEqual(["I <3 hills <", "up hill < 5", ""]);
  });

  it("stops at a name longer than any real file has", async () => {
    expect(await walk(`<a><${"b".repeat(1000)}/></a>`)).toBeNull();
    expect(await walk(`<a><${"b".repeat(1001)}/></a>`)).toContain("1:5: a name that is too long");
  });

  it("refuses more names than any real file has", async () => {
    const body = Array.from({ length: 10_000 }, (_, index) => `<a${index}/>`).join("");
    await expect(walk(`<a>${body}</a>`)).rejects.toThrow("more than 10,000 different names");
  });
});

describe("values read straight from bytes", () => {
  const digits = (most) => joined(fc.constantFrom(..."0123456789"), most);
  const decimal = (text) => readDecimal(Buffer.from(`>${text}<`), 1, 1 + text.length);

  it("are the very numbers that Number gives, or are left to it", () => {
    const written = fc.oneof(
      fc
        .tuple(fc.constantFrom("", "-", "+"), digits(17), fc.constantFrom(".", "", "e", ".."), digits(70))
        .map((parts) => parts.join("")),
      fc
        .tuple(fc.integer(), fc.integer({ min: 12, max: 50 }))
        .map(([turn, places]) => (turn / 11_930_464.7).toFixed(places)),
    );
    const property = fc.property(
      written,
      (text) => Number.isNaN(decimal(text)) || Object.is(decimal(text), Number(text)),
    );
    fc.assert(property, { seed: 1, numRuns: 5000 });
    const usual = ["150", "-0.0", "8.5000000", "-80.62827930785716", "47.376899719238281250000000000001"];
    expect(usual.map(decimal)).toEqual(usual.map(Number));
    // Half way between 1 and the next double, and a hair above.
    expect(decimal("1.000000000000000111022302462515654042363166809082031251")).toBeNaN();
  });

  it("are the same times whichever time came before", async () => {
    const seconds = ["", ":07", ":59.5", ":07.123456", ":07,25", ":07.", ":60", ":7", ":0x", ":07.1x"];
    const times = ["2026-05-01T06:00", "2026-05-01T06:01", " 2026-05-01 06:00"].flatMap((minute) =>
      seconds.flatMap((second) => ["Z", "", "+02:00", "+03:00", " UTC"].map((zone) => minute + second + zone)),
    );
    const texts = [];
    await walk(`<a><t>${times.join("</t><t>")}</t></a>`, (_, text) => texts.push(text));
    const alone = texts.map((text) => new Values().time(text));
    expect(alone[10]).toBe(Date.parse("2026-05-01T06:00:59.500Z"));
    for (const before of texts) {
      const after = texts.map((text) => {
        const values = new Values();
        values.time(before);
        return values.time(text);
      });
      expect(after).toEqual(alone);
    }
  });
});
