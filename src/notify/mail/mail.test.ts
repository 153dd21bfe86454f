import { describe, expect, it } from "vitest";
import { confirmMove } from "../../jobs/move.ts";
import { DAY, HOUR, MINUTE } from "../../platform/clock.ts";
import { recordReadings } from "../../recovery/record.ts";
import { apiAt } from "../../testing/api.ts";
import { testApp } from "../../testing/app.ts";
import { cookieFrom, signedIn } from "../../testing/people.ts";
import { lapwing } from "../../testing/process.ts";
import { describeOnEngines } from "../../testing/storage.ts";
import { addDays } from "../../training/dates.ts";
import { SMTP_PASSWORD, startMailServer, withConfirmedAddress } from "../testing/mail-server.ts";
import { checkServer } from "./smtp.ts";

const MARKUP = '<img src=x> & "Co"';
const password = "a made-up password";

async function club(stack = "sqlite") {
  const smtp = await startMailServer();
  const app = await testApp(stack, { providers: [], env: smtp.env });
  const coach = await withConfirmedAddress(app, ["coach"], { name: `Coach ${MARKUP}` });
  const stranger = apiAt(app.url, {});
  const forgot = (email, language) => stranger.call("POST", "/v1/forgot-password", { email, language });
  async function delivered(afterMs = 0) {
    await app.pass(afterMs, Math.max(MINUTE, afterMs / 2));
    return smtp.take();
  }
  return { smtp, app, coach, stranger, forgot, delivered };
}

const tokenIn = (mail) => decodeURIComponent(mail.links[0].split("#")[1]);
const header = (mail, name) => mail.headers.find(({ key }) => key === name).value;
const troublesOf = async (app) => (await app.ok("GET", "/v1/status")).troubles;

/** As a mail program does it, by RFC 8058. */
async function clickStop(mail, body = new URLSearchParams(header(mail, "list-unsubscribe-post"))) {
  const headers = { "sec-fetch-site": "cross-site" };
  return (await fetch(header(mail, "list-unsubscribe").slice(1, -1), { method: "POST", body, headers })).status;
}

describe("a forgotten password", () => {
  it("is answered and limited alike for any address, and only an account's gets a link, which works once", async () => {
    const { app, coach, stranger, forgot, delivered } = await club();
    const admins = await app.ok("POST", `/v1/people/${coach.id}/reset-link`);
    async function fourTimes(email) {
      const replies = [];
      for (let count = 0; count < 4; count++) replies.push(await forgot(email, "es"));
      return replies.map(({ status, body, headers }) => [status, body, headers.get("retry-after")]);
    }
    const replies = await fourTimes(` ${coach.email.toUpperCase()}`);
    expect(replies.map(([status]) => status)).toEqual([202, 202, 202, 429]);
    expect(await fourTimes("nobody@example.com")).toEqual(replies);
    const others = await Promise.all(Array.from({ length: 15 }, (_, index) => forgot(`${index}@example.com`)));
    expect(others.filter(({ status }) => status === 429)).toHaveLength(1);

    const mails = await delivered();
    expect(mails.map(({ recipients }) => recipients)).toEqual(Array(3).fill([coach.email]));
    expect(mails[0]).toMatchObject({ subject: expect.stringMatching(/^Elige/), from: { address: "club@example.com" } });
    await stranger.ok("POST", "/v1/links/inspect", { token: admins.url.split("#")[1] });
    await stranger.ok("POST", "/v1/reset", { token: tokenIn(mails[0]), password });
    for (const mail of mails) {
      expect((await stranger.call("POST", "/v1/reset", { token: tokenIn(mail), password })).status).toBe(410);
    }
    expect(await app.deps.db.selectFrom("mails").selectAll().where("address", "is not", null).execute()).toEqual([]);
  });

  it("has a link that ends after an hour, with a change of address, or with the switch", async () => {
    const { app, coach, stranger, forgot, delivered } = await club();
    const works = async (mail) =>
      (await stranger.call("POST", "/v1/links/inspect", { token: tokenIn(mail) })).status === 200;
    const ask = async (email) => (await forgot(email).then(() => delivered()))[0];
    const first = await ask(coach.email);
    await delivered(HOUR - MINUTE);
    expect(await works(first)).toBe(true);
    await delivered(MINUTE);
    expect(await works(first)).toBe(false);

    const reset = await stranger.call("POST", "/v1/reset", { token: tokenIn(await ask(coach.email)), password });
    const again = apiAt(app.url, { cookie: reset.headers.getSetCookie()[0].split(";")[0] });
    const second = await ask(coach.email);
    await again.ok("PUT", "/v1/me/email", { email: "new@example.com", currentPassword: password });
    expect(await works(second)).toBe(false);
    const [confirmation] = await delivered();
    expect(await ask("new@example.com")).toBeUndefined();
    await again.ok("POST", "/v1/me/mail/confirm", { token: tokenIn(confirmation) });

    const third = await ask("new@example.com");
    expect(await clickStop(third)).toBe(200);
    expect([await works(third), await ask("new@example.com")]).toEqual([false, undefined]);
  });
});

describe("a mail server that refuses", () => {
  it("shows on Status and in doctor, leaks no link, and gets the mail once after a restart", async () => {
    const { smtp, app, coach, stranger, forgot, delivered } = await club();
    smtp.refusing = { at: "text", code: 451 };
    await forgot(coach.email);
    await app.pass(MINUTE, 15_000);
    expect(await troublesOf(app)).toMatchObject([{ kind: "mail", note: expect.stringContaining("451") }]);
    const dead = await app.ok("GET", "/v1/dead-letters");
    expect(dead.items).toMatchObject([{ kind: "mail", causeCode: "mailRefused" }]);
    const rows = await Promise.all(
      ["jobs", "mails", "troubles"].map((table) => app.deps.db.selectFrom(table).selectAll().execute()),
    );
    const written = JSON.stringify([rows, dead, app.logged]);
    expect(smtp.refused).toHaveLength(3);
    for (const secret of [...smtp.refused.map(tokenIn), coach.email, SMTP_PASSWORD])
      expect(written).not.toContain(secret);
    expect((await stranger.call("POST", "/v1/links/inspect", { token: tokenIn(smtp.refused[2]) })).status).toBe(410);
    expect(await delivered()).toEqual([]);
    await app.stop();

    const LAPWING_SMTP_URL = `smtp://club:wrong-secret@127.0.0.1:${smtp.port}`;
    const { stdout } = await lapwing(["doctor"], { ...app.env, LAPWING_SMTP_URL }).ended;
    expect(stdout).toMatch(
      /^fail +upkeep +Mail has failed since[\s\S]*^fail +mail +127.0.0.1:\d+: Invalid login: 535/m,
    );
    expect(stdout).not.toContain("wrong-secret");

    smtp.refusing = null;
    const restarted = await testApp("sqlite", { beside: app });
    await restarted.pass(10 * MINUTE, 2 * MINUTE);
    const mails = smtp.take();
    expect(mails.map(({ messageId }) => messageId)).toEqual([smtp.refused[0].messageId]);
    await restarted.ok("POST", "/v1/links/inspect", { token: tokenIn(mails[0]) });
    expect(await troublesOf(restarted)).toEqual([]);
  });

  it("is not asked again about a recipient that it does not know, and is told nothing in the clear", async () => {
    const { smtp, app, coach, forgot, delivered } = await club();
    smtp.refusing = { at: "recipient", code: 550 };
    await forgot(coach.email);
    await delivered();
    smtp.refusing = null;
    expect(await delivered(HOUR)).toEqual([]);
    expect((await troublesOf(app))[0].note).toMatch(/550 Not …$/);
    await app.pass(DAY + 8 * HOUR, 8 * HOUR);
    expect([await troublesOf(app), (await app.ok("GET", "/v1/dead-letters")).items]).toEqual([[], []]);
    expect((await checkServer(app.deps, { ...app.deps.settings.smtpUrl, tls: "starttls" })).note).toMatch(/STARTTLS/);
  });
});

it("holds mail on a restored copy until the move is confirmed, and sends none without a server", async () => {
  const smtp = await startMailServer();
  const plain = await testApp("sqlite", { providers: [] });
  const { email } = await withConfirmedAddress(plain, ["coach"]);
  expect((await plain.call("POST", "/v1/forgot-password", { email })).body.code).toBe("mailOff");
  await plain.stop();

  const idle = await testApp("sqlite", { beside: plain, roles: { worker: false } });
  await idle.deps.db.updateTable("installation").set({ restoredFrom: "https://home.made-up.example" }).execute();
  await idle.stop();
  const copy = await testApp("sqlite", { beside: plain, env: smtp.env });
  await copy.ok("POST", "/v1/forgot-password", { email });
  await copy.pass(2 * HOUR, HOUR);
  expect([smtp.take(), await troublesOf(copy)]).toEqual([[], []]);
  await confirmMove(copy.deps);
  await copy.settle();
  expect(smtp.take()).toHaveLength(1);
});

it("tells of recovery and pain only where the athlete shares them and the reader chose them", async () => {
  const { app, coach, delivered } = await club();
  const values = [...Array(28).keys()].map((day) => 58 + (day % 7)).concat(Array(7).fill(40));
  const readings = values.map((value, day) => ({
    date: addDays("2026-11-15", day - 34),
    measure: "hrvRmssdMs",
    value,
    method: "unstated",
    rank: [],
  }));
  const others = [await withConfirmedAddress(app, ["coach"]), await withConfirmedAddress(app, ["coach"])];
  for (const recovery of ["shared", "private"]) {
    const athlete = await signedIn(app, ["athlete"], { coach, name: `Keeps it ${recovery}` });
    const { athleteId } = athlete;
    const own = `/v1/athletes/${athleteId}`;
    for (const { id } of others) await athlete.ok("PUT", `${own}/coaches/${id}`);
    await athlete.ok("PATCH", own, { recovery });
    await athlete.ok("PUT", `${own}/check-ins/2026-11-15`, { pain: { where: ["knee"] } });
    await app.deps.db.transact((tx) =>
      recordReadings(app.deps, tx, { athleteId, source: "polar", readings, mode: "pushed", cause: "live" }),
    );
  }
  const digest = { digest: true, timeZone: "UTC", digestHour: 12 };
  await coach.ok("PATCH", "/v1/me/mail", { ...digest, details: ["recovery", "injuries"] });
  await others[0].ok("PATCH", "/v1/me/mail", { ...digest, details: ["recovery"] });
  await others[1].ok("PATCH", "/v1/me/mail", digest);

  const mails = await delivered(MINUTE);
  const told = ({ email }) =>
    mails.find(({ recipients }) => recipients[0] === email)?.text.match(/Keeps it \w+|hurts|HRV/g);
  expect([coach, ...others].map(told)).toEqual([
    ["Keeps it shared", "hurts", "HRV"],
    ["Keeps it shared", "HRV"],
    undefined,
  ]);
});

it("sends from the Lambda bundle", async () => {
  const { coach, forgot, delivered } = await club("lambda");
  await forgot(coach.email);
  expect(await delivered()).toMatchObject([{ recipients: [coach.email] }]);
});

describeOnEngines("mail", (engine) => {
  it("gives a mistyped address one mail, with a link that is of use only to the account's owner", async () => {
    const { app, coach, stranger, forgot, delivered } = await club(engine);
    const token = (await app.ok("POST", "/v1/invitations", { roles: ["coach"] })).url.split("#")[1];
    const email = "mistyped@example.com";
    await stranger.ok("POST", "/v1/invite", { token, name: "Made-up Ana", email, password });
    const session = await stranger.call("POST", "/v1/session", { email, password });
    const owner = apiAt(app.url, { cookie: cookieFrom(session.headers.getSetCookie()) });
    const { id } = await owner.ok("POST", "/v1/athletes", { name: "Made-up", timeZone: "UTC" });
    await owner.ok("POST", `/v1/athletes/${id}/plans`, { date: "2026-11-15", sport: "run" });
    await owner.ok("PATCH", "/v1/me/mail", { digest: true, timeZone: "UTC", digestHour: 12 });
    await forgot(email);
    const [mail, ...more] = await delivered(MINUTE);
    expect([mail.subject, mail.recipients, more]).toEqual(["Confirm your address for Lapwing", [email], []]);
    expect(mail.text).not.toContain("Ana");

    const confirm = async (by, sent) => (await by.call("POST", "/v1/me/mail/confirm", { token: tokenIn(sent) })).status;
    expect([await confirm(stranger, mail), await confirm(coach, mail)]).toEqual([401, 410]);
    expect((await owner.call("PATCH", "/v1/me/mail", { confirmed: true })).status).toBe(400);
    await owner.ok("PUT", "/v1/me/email", { email: "right@example.com", currentPassword: password });
    expect([await confirm(owner, mail), await confirm(owner, (await delivered())[0])]).toEqual([410, 204]);
    await forgot("right@example.com");
    expect(await delivered()).toMatchObject([{ subject: "Choose a new Lapwing password" }]);
    for (const status of [202, 429]) {
      expect((await owner.call("POST", "/v1/me/mail/confirmation", {})).status).toBe(status);
    }
  });

  it("carries an invitation for its maker alone, while its link lives, to those who have not stopped it", async () => {
    const { smtp, app, coach, stranger, delivered } = await club(engine);
    const join = await coach.ok("POST", "/v1/join-link");
    const send = (by, link, ...emails) => by.call("POST", `/v1/links/${link.id}/mail`, { emails });
    expect((await send(await signedIn(app, ["coach"]), join, "a@example.com")).status).toBe(404);
    expect((await send(app, await app.ok("POST", `/v1/people/${coach.id}/reset-link`), "a@example.com")).status).toBe(
      404,
    );
    expect((await send(coach, join, "a@example.com\r\nBcc: b@example.com")).status).toBe(400);
    await send(coach, join, "a@example.com", "b@example.com", "A@example.com");
    const [first, ...rest] = await delivered();
    expect([first.subject, first.links[0], rest.length]).toEqual([
      `Coach ${MARKUP} invites you to Lapwing`,
      join.url,
      1,
    ]);
    expect(first.html).not.toContain("<img");

    const form = new FormData();
    form.set("List-Unsubscribe", "One-Click");
    expect(await clickStop(first, form)).toBe(200);
    expect((await stranger.call("POST", `/unsubscribe?token=${app.deps.cipher.seal("other")}`)).status).toBe(410);
    const invitation = await app.ok("POST", "/v1/invitations", { roles: ["coach"] });
    expect((await send(app, invitation, "b@example.com", "c@example.com")).body.rule).toBe("linkForOne");
    for (const email of ["a@example.com", "c@example.com"])
      expect((await send(app, invitation, email)).status).toBe(202);
    expect(await delivered()).toMatchObject([
      { recipients: ["c@example.com"], text: expect.stringContaining("As a coach") },
    ]);

    smtp.refusing = { at: "recipient", code: 450 };
    for (const status of [202, 202, 429]) expect((await send(coach, join, "b@example.com")).status).toBe(status);
    await delivered();
    await coach.ok("POST", "/v1/join-link");
    smtp.refusing = null;
    expect(await delivered(5 * MINUTE)).toEqual([]);
  });

  it("tells once of comments that stay unread, and quotes them only if asked", async () => {
    const { smtp, app, coach, delivered } = await club(engine);
    const athlete = await signedIn(app, ["athlete"], { coach });
    const own = `/v1/athletes/${athlete.athleteId}`;
    const plan = await coach.ok("POST", `${own}/plans`, { date: "2026-11-16", sport: "run", name: "Knee rehab" });
    const say = (by, text) => by.ok("POST", `/v1/plans/${plan.id}/comments`, { text });
    await coach.ok("PATCH", "/v1/me/mail", { comments: true });
    await say(coach, "The athlete has not asked for mail");
    await say(athlete, "My knee hurts");
    await say(athlete, "My knee still hurts");
    expect(await delivered(9 * MINUTE)).toEqual([]);
    const [mail, ...more] = await delivered(2 * MINUTE);
    expect([mail.subject, mail.recipients, more]).toEqual(["You have 2 unread comments", [coach.email], []]);
    expect(mail.text + mail.html).not.toMatch(/knee/i);

    await coach.ok("POST", "/v1/me/inbox/read", { commentIds: [(await say(athlete, "Read in time")).id] });
    expect(await delivered(20 * MINUTE)).toEqual([]);
    await coach.ok("PATCH", "/v1/me/mail", { details: ["commentText"] });
    await say(athlete, MARKUP);
    const [quoting] = await delivered(12 * MINUTE);
    expect([quoting.text.includes(MARKUP), quoting.html.includes("<img")]).toEqual([true, false]);

    smtp.refusing = { at: "recipient", code: 450 };
    await say(athlete, "Said before leaving");
    await delivered(12 * MINUTE);
    await athlete.ok("DELETE", `${own}/coaches/${coach.id}`);
    smtp.refusing = null;
    expect(await delivered(10 * MINUTE)).toEqual([]);
  });

  it("brings a digest once in the coach's own morning, with only the health details that they chose", async () => {
    const { app, coach, delivered } = await club(engine);
    const athlete = await signedIn(app, ["athlete"], { coach, name: "Made-up Ana" });
    const own = `/v1/athletes/${athlete.athleteId}`;
    for (const path of [own, `/v1/athletes/${await app.athlete({ name: "Not theirs" })}`]) {
      await app.ok("POST", `${path}/injuries`, { kind: "injury", startDate: "2026-11-10", note: "Knee" });
      await app.ok("POST", `${path}/plans`, { date: "2026-11-16", sport: "run", name: "Knee", distanceM: 8500 });
      await app.ok("POST", `${path}/races`, { date: "2026-11-21", sport: "run", name: "City 10K" });
      await app.ok("POST", `${path}/activities`, { sport: "ride", startTime: "2026-11-15T08:00:00Z", activeS: 3600 });
    }
    expect((await coach.call("PATCH", "/v1/me/mail", { digest: true })).body.rule).toBe("timeZoneNeeded");
    await coach.ok("PATCH", "/v1/me/mail", { digest: true, timeZone: "Asia/Kolkata", language: "es" });
    expect(await delivered(13 * HOUR + 28 * MINUTE)).toEqual([]);
    const [mail, ...more] = await delivered(4 * MINUTE);
    expect([mail.subject, more]).toEqual(["Tus atletas el lunes, 16 de noviembre", []]);
    expect(mail.text).toMatch(/City 10K[\s\S]*Made-up Ana.*\nCarrera · 8,5 km[\s\S]*Ciclismo · 1 h/);
    expect(mail.text + mail.html).not.toMatch(/Lesión|Knee|atención|Not theirs/);

    await coach.ok("PATCH", "/v1/me/mail", { details: ["injuries"], digestHour: 8 });
    await coach.ok("PATCH", "/v1/me", { language: "en" });
    const reserved = await signedIn(app, ["athlete"], { coach });
    for (const [person, recovery, date] of [
      [athlete, "shared", "2026-11-15"],
      [reserved, "private", "2026-11-14"],
    ]) {
      await person.ok("PATCH", `/v1/athletes/${person.athleteId}`, { recovery });
      await person.ok("PUT", `/v1/athletes/${person.athleteId}/check-ins/${date}`, { pain: { where: ["foot"] } });
    }
    expect(await delivered(2 * HOUR)).toEqual([]);
    const [next] = await delivered(DAY);
    expect(next.text).toContain("Injured since 10 November.");
    expect(next.text.match(/Said on .* hurts/g)).toEqual(["Said on 15 November that something hurts"]);
    expect(await clickStop(next)).toBe(200);
    expect(await coach.ok("GET", "/v1/me/mail")).toMatchObject({ digest: false, resets: true, digestHour: 8 });
    expect(await delivered(DAY)).toEqual([]);
  });
});
