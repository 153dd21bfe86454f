import type { NightInput } from "../../src/simulator/core/night.ts";
import type { Transport } from "../../src/simulator/core/stage.ts";
import type { Webhook } from "../../src/simulator/core/wire.ts";
import type { Random } from "../../src/simulator/random.ts";
import { FIGURES, type Figure, type Sleeper, type Upload } from "../model/nights.ts";
import type { Api } from "../observer.ts";
import type { Account, Club } from "./club.ts";

const DAY_MS = 86_400_000;
const NIGHTS_EACH = 2;
/** After the first few, who cover every provider, one athlete in this many wears a watch in bed. */
const [FIRST_FEW, ONE_IN] = [16, 5];
const GARMIN_TYPES: Record<string, Figure> = {
  sleeps: "sleepS",
  hrv: "hrvMs",
  dailies: "restingHr",
  bodyComps: "weightKg",
};

export interface Nights {
  /** Notes which of Garmin's summaries were answered with a 200. */
  watching(transport: Transport): Transport;
  /** Adds to the club's deeds: nights that are begun, revised, repeated late and followed by naps. */
  plan(api: Api, club: Club, stormAt: number): Promise<void>;
  /** The last act of a run, since it turns recovery on for everyone to see what is held. */
  read(api: Api): Promise<Sleeper[]>;
}

export function createNights(random: Random): Nights {
  const sleepers: Sleeper[] = [];
  const summaries = new Map<string, () => void>();

  /** Each of a body's items with its figure, since history sends the same items in other company. */
  function itemsIn(body: string): [item: string, figure: Figure][] {
    const figure = GARMIN_TYPES[/^\{"(\w+)":/.exec(body)?.[1] ?? ""];
    if (!figure) return [];
    const items = Object.values<object[]>(JSON.parse(body)).flat();
    return items.map((item) => [JSON.stringify(item), figure]);
  }

  function deedsOf({ remote, user }: Account, sleeper: Sleeper, date: string, weighs: boolean): Club["deeds"] {
    const sent: Webhook[][] = [];
    function upload(kind: Upload["kind"]): Promise<unknown> {
      const serial = sleeper.uploads.length;
      // A revision is longer, as it must be to count at Suunto.
      const sleepS = (kind === "night" ? 24_000 : 4000) + 60 * serial;
      const weightKg = weighs && kind === "night" ? 60 + serial : null;
      const input = { date, kind, sleepS, hrvMs: 40 + serial, restingHr: 45 + serial, weightKg } satisfies NightInput;
      const made: Upload = { ...input, acknowledged: new Set() };
      sleeper.uploads.push(made);
      const webhooks = remote.webhooksForNight(remote.recordNight(user, { ...input, awakeS: 0 }));
      for (const [item, figure] of webhooks.flatMap(({ body }) => itemsIn(body))) {
        summaries.set(item, () => made.acknowledged.add(figure));
      }
      sent.push(webhooks);
      return remote.send(webhooks);
    }
    const steps = [
      () => upload("fragment"),
      () => upload("night"),
      ...(random.below(2) ? [() => upload("night")] : []),
      ...(random.below(3) ? [] : [() => upload("nap")]),
      ...(random.below(4) ? [() => remote.send(sent[random.below(sent.length)] ?? [])] : []),
    ];
    const at = random.next() * 0.85;
    // Two deeds of one tick run in any order, so a fragment may also follow its night.
    return steps.map((run, index) => ({ at: at + index * 0.02 * random.next() + index * 0.005, run }));
  }

  return {
    watching: (transport) => async (request) => {
      const reply = await transport(request);
      if (reply.status === 200) for (const [item] of itemsIn(request.body ?? "")) summaries.get(item)?.();
      return reply;
    },

    async plan(api, club, stormAt) {
      for (const [index, { id }] of club.truth.athletes.entries()) {
        const account = club.accounts.find(({ athleteId, remote }) => athleteId === id && remote.hasNights);
        if (!account || (index >= FIRST_FEW && random.below(ONE_IN) > 0)) continue;
        const source = account.remote.name;
        const sleeper: Sleeper = { id, source, consented: sleepers.length % 4 !== 3, uploads: [], days: [] };
        sleepers.push(sleeper);
        const consent = (): Promise<unknown> => api("PATCH", `/v1/athletes/${id}`, { recovery: "private" });
        // Where the provider can be asked, those who consent late are owed the same nights.
        if (sleeper.consented && source !== "garmin" && random.below(3) === 0)
          club.deeds.push({ at: random.next(), run: consent });
        else if (sleeper.consented) await consent();
        for (let back = 1; back <= NIGHTS_EACH; back++) {
          const date = new Date(stormAt - back * DAY_MS).toISOString().slice(0, 10);
          // Polar keeps only the latest weight.
          club.deeds.push(...deedsOf(account, sleeper, date, back === 1));
        }
      }
      club.deeds.sort((a, b) => a.at - b.at);
    },

    async read(api) {
      for (const sleeper of sleepers) {
        const path = `/v1/athletes/${sleeper.id}`;
        const dates = sleeper.uploads.map(({ date }) => Date.parse(date));
        const around = [Math.min(...dates) - 2 * DAY_MS, Math.max(...dates) + 2 * DAY_MS];
        const [from, to] = around.map((midnight) => new Date(midnight).toISOString().slice(0, 10));
        await api("PATCH", path, { recovery: "private" });
        const days: Sleeper["days"] = (await api("GET", `${path}/recovery?from=${from}&to=${to}`)).items;
        sleeper.days = days.filter((day) => FIGURES.some((figure) => day[figure] !== null));
      }
      return sleepers;
    },
  };
}
