import { type Club, connect, type Setting } from "./club.ts";
import { unlessGone } from "./deeds.ts";

/** What people do when Lapwing asks them to: reconnect, and replay the dead letters. */
export async function mendByHand({ api, observer }: Setting, { accounts, askedOfPeople }: Club): Promise<void> {
  for (const account of accounts) {
    const { items } = await api("GET", `/v1/athletes/${account.athleteId}/connections`);
    const ours = items.find(({ provider }: { provider: string }) => provider === account.remote.name);
    if (ours.state !== "paused") continue;
    await connect(api, account);
    askedOfPeople["athletes asked to reconnect"]++;
  }
  const letters = observer.jobs("dead");
  observer.look();
  for (const id of letters) await api("POST", `/v1/dead-letters/${id}/replay`).catch(unlessGone);
}
