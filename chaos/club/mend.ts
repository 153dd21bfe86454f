import { askToSync, type Club, connect, type Setting } from "./club.ts";

/** All that people do about the faults. No one touches a dead letter. */
export async function reconnectIfAsked({ api }: Setting, { accounts, counts }: Club): Promise<void> {
  for (const account of accounts) {
    const { items } = await api("GET", `/v1/athletes/${account.athleteId}/connections`);
    const ours = items.find(({ provider }: { provider: string }) => provider === account.remote.name);
    if (ours.state !== "paused") continue;
    await connect(api, account);
    counts["athletes asked to reconnect"] = (counts["athletes asked to reconnect"] ?? 0) + 1;
  }
}

/** Has every connection checked, as its schedule would in some hours. */
export async function syncNow({ api }: Setting, { truth }: Club): Promise<void> {
  for (const { id } of truth.athletes) await askToSync(api, id);
}
