import { expect, it } from "vitest";
import { kindsSent, MailSettings, senderOf } from "./settings.ts";

it.each([
  ["smtp://mail.example.com", { port: 587, tls: "starttls", auth: undefined }],
  ["smtp://mail.example.com:25?tls=off", { port: 25, tls: "off" }],
  ["smtp://127.example.com", { tls: "starttls" }],
  ["smtp://[::1]:1025/", { host: "::1", tls: "off" }],
  ["smtp://mail.example.com:465", { tls: "implicit" }],
  ["smtps://me@example.com:p@ss%2F@mail.example.com", { port: 465, auth: { user: "me@example.com", pass: "p@ss/" } }],
])("reads %s", (smtpUrl, server) => {
  expect(MailSettings.parse({ smtpUrl }).smtpUrl).toMatchObject(server);
});

it.each(["mail.example.com", "smtp://me:sec/ret@example.com", "smtp://me:sec%ret@example.com", "smtp://a:99999"])(
  "refuses %s without quoting it",
  (smtpUrl) => {
    const messages = MailSettings.safeParse({ smtpUrl }).error.issues.map(({ message }) => message);
    expect(messages).toEqual([expect.stringMatching(/^must be like smtp:.*%25$/)]);
  },
);

it("has a sender and every kind by default, and no kind without a server", () => {
  const read = (given) => ({ ...MailSettings.parse(given), publicUrl: "https://club.example.com" });
  expect(senderOf(read({})).address).toBe("lapwing@club.example.com");
  expect(senderOf(read({ mailFrom: '"Club, Inc" <a@example.com>' }))).toEqual({
    name: "Club, Inc",
    address: "a@example.com",
  });
  expect(kindsSent(read({}))).toEqual([]);
  expect(kindsSent(read({ smtpUrl: "smtp://localhost" }))).toHaveLength(4);
  expect(kindsSent(read({ smtpUrl: "smtp://localhost", mailKinds: "Resets, digest" }))).toEqual(["resets", "digest"]);
});
