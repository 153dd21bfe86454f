import { cut } from "../../vocabulary/text.ts";
import type { Warning } from "../../vocabulary/warnings.ts";
import type { Instant } from "../../vocabulary/workout.ts";
import type { Draft, DraftLeg } from "../draft.ts";
import { UnreadableFile } from "../errors.ts";
import { credibleOffset } from "../utc-offset.ts";

const ISO_TIME = /^(\d{4}-\d\d-\d\d[T ]\d\d:\d\d)(?::([0-5]\d))?(?:[.,](\d+))? ?(?:(Z|UTC)|([+-]\d\d):?(\d\d)?)?$/i;
/** Planners stamp routes with placeholder dates such as 1970. */
const EARLIEST = Date.UTC(1985, 0);

function wallOf(minute: string): number {
  return minute ? Date.parse(`${minute.slice(0, 10)}T${minute.slice(11)}Z`) : Number.NaN;
}

/** Reads the numbers and times of one document, and remembers what was odd about them. */
export class Values {
  readonly warnings = new Set<Warning>();
  private utcOffsetS: number | null = null;
  private zoneless = false;
  private unreadable: string | null = null;
  /** Sixty points in a row may share it, and parsing a date is slow. */
  private minute = { text: "", wall: Number.NaN };

  /** Takes a decimal comma too, which exporters write on phones set to such a locale. */
  number(text = ""): number | undefined {
    const plain = Number(text);
    // Blank text reads as 0 too.
    if (plain !== 0 && Number.isFinite(plain)) return plain;
    if (text.trim() === "" || text === "NaN") return undefined;
    const value = Number(text.replace(",", "."));
    return Number.isFinite(value) ? value : this.reject(text, "a number");
  }

  time(text = ""): Instant | undefined {
    if (text === "") return undefined;
    const [, minute = "", seconds = "0", fraction, utc, hours, minutes = "00"] = ISO_TIME.exec(text.trim()) ?? [];
    if (minute !== this.minute.text) this.minute = { text: minute, wall: wallOf(minute) };
    const wall = this.minute.wall + Number(seconds) * 1000;
    if (Number.isNaN(wall)) return this.reject(text, "an ISO 8601 time");
    if (wall < EARLIEST) return undefined;
    const offsetS = hours ? Number(hours) * 3600 + Number(hours[0] + minutes) * 60 : 0;
    // Like "Z", "+00:00" says nothing of where the athlete was.
    if (offsetS !== 0) this.utcOffsetS ??= credibleOffset(offsetS);
    if (!utc && !hours) this.zoneless = true;
    return wall + (fraction ? Number(fraction.slice(0, 3).padEnd(3, "0")) : 0) - offsetS * 1000;
  }

  /** Completes a document's draft with all that was noticed on the way. */
  draft(
    found: Pick<Draft, "format" | "name" | "device" | "description">,
    legs: DraftLeg[],
    damage: Warning | null,
  ): Draft {
    const timed = legs.some((leg) => leg.samples.time.length > 0 || leg.stated.startTime !== undefined);
    if (this.unreadable && !timed) throw new UnreadableFile("corrupt", `No time could be read: ${this.unreadable}.`);
    const noticed: (Warning | "" | false | null)[] = [
      damage,
      ...this.warnings,
      this.zoneless && "The times name no time zone, so they were read as UTC.",
      this.unreadable && `Some values were left out: ${this.unreadable}.`,
    ];
    const warnings = noticed.flatMap((warning) => warning || []);
    const settings = { maxHr: null, restHr: null, thresholdHr: null, ftpW: null };
    return { ...found, damaged: damage !== null, warnings, utcOffsetS: this.utcOffsetS, settings, legs };
  }

  private reject(text: string, expected: string): undefined {
    this.unreadable ??= `${JSON.stringify(cut(text, 40))} is not ${expected}`;
    return undefined;
  }
}
