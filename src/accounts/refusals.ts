import { general, refusalsOf } from "../platform/refusal.ts";

export const accountRefusal = refusalsOf({
  signedOut: ["signedOut", "Sign in, or send an API key as `Authorization: Bearer KEY`."],
  wrongCredentials: ["signedOut", "The email address or the password is wrong."],
  wrongPassword: ["invalid", "This is not your current password", "currentPassword"],
  tooManyAttempts: ["tooMany", "There were too many failed attempts. Wait a few minutes."],
  crossSite: ["forbidden", "This request came from another site. Open Lapwing at its own address."],
  readOnlyKey: ["forbidden", "This key is read-only."],
  needsPerson: ["forbidden", "This is for a person who has signed in, not for a key."],
  needsKey: ["forbidden", "Only an API key can set this", "externalId"],
  needsCoach: ["forbidden", "Only a coach can do this."],
  needsAdmin: ["forbidden", "Only an admin can do this."],
  needsAthlete: ["forbidden", "Only the athlete can do this."],
  linkGone: ["gone", "This link has expired, was revoked or has been used. Ask for a new one."],
  emailTaken: ["conflict", "Someone has an account with this address. If it is you, sign in", "email"],
  alreadyClaimed: ["conflict", "The athlete has already claimed this profile."],
  alreadyAthlete: ["conflict", "You already have an athlete's profile, and a person has only one."],
  athletesOwn: ["forbidden", "The athlete has an account, so only they can change this"],
  ownLink: ["conflict", "This is your own join link. Send it to your athletes."],
  twoAppUsers: ["conflict", "Each profile has an externalId of its own. Clear one of them, and claim again."],
  twoProviderAccounts: [
    "conflict",
    "Each profile is connected to another account at the same provider. Disconnect one, and claim again.",
  ],
  profileNeeded: ["invalid", "You have no athlete's profile yet, so send one", "profile"],
  notYourAthlete: general(
    "invalid",
    ({ athleteId }: { athleteId: string }) => `There is no such athlete: ${athleteId}`,
    "athleteIds",
  ),
  lastAdmin: ["conflict", "This is the only admin. Make someone else an admin first."],
});
