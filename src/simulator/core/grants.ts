import { ALPHANUMERIC } from "../random.ts";
import type { Account, Grant, Grants, Stage } from "./stage.ts";

interface TokenRules {
  accessLifeS: number;
  /** Undefined for a provider with no refresh tokens. */
  refreshLifeS?: number;
  /** A refresh with more than this left returns the same tokens. */
  reuseAboveS?: number;
  /** A refresh returns the same tokens, and starts their life again. */
  extendsLife?: true;
  /** Older tokens of both kinds are revoked only when a newer one is used in a call. */
  revokesOnUse?: true;
  accessToken?(account: Account, expiresAt: number): string;
}

export function createGrants({ now, random }: Stage, rules: TokenRules): Grants {
  const byAccess = new Map<string, Grant>();
  const byRefresh = new Map<string, Grant>();
  const byAccount = new Map<Account, Grant[]>();

  function forget(grant: Grant): void {
    byAccess.delete(grant.accessToken);
    byRefresh.delete(grant.refreshToken ?? "");
  }

  function mint(account: Account): Grant {
    const expiresAt = now() + rules.accessLifeS * 1000;
    const accessToken = rules.accessToken?.(account, expiresAt) ?? random.text(40, ALPHANUMERIC);
    const refreshToken = rules.refreshLifeS === undefined ? undefined : random.text(40, ALPHANUMERIC);
    const grant = { account, accessToken, refreshToken, expiresAt, issuedAt: now() };
    const earlier = byAccount.get(account) ?? [];
    if (!rules.revokesOnUse) {
      // Earlier access tokens live out their time; only the newest refresh token works.
      byRefresh.delete(earlier.at(-1)?.refreshToken ?? "");
      for (const old of earlier.splice(0, earlier.length - 8)) forget(old);
    }
    byAccount.set(account, [...earlier, grant]);
    byAccess.set(accessToken, grant);
    if (refreshToken) byRefresh.set(refreshToken, grant);
    return grant;
  }

  return {
    issue(account, permissions) {
      account.connectedAt = now();
      account.permissions = permissions;
      return mint(account);
    },
    refresh(refreshToken) {
      const grant = byRefresh.get(refreshToken);
      if (!grant || now() >= grant.issuedAt + (rules.refreshLifeS ?? 0) * 1000) return undefined;
      if (rules.extendsLife) return Object.assign(grant, { expiresAt: now() + rules.accessLifeS * 1000 });
      const leftS = (grant.expiresAt - now()) / 1000;
      return leftS > (rules.reuseAboveS ?? Number.POSITIVE_INFINITY) ? grant : mint(grant.account);
    },
    check(accessToken) {
      const grant = byAccess.get(accessToken);
      if (!grant) return "unknown";
      if (now() >= grant.expiresAt) return "expired";
      const held = byAccount.get(grant.account) ?? [];
      if (rules.revokesOnUse) for (const old of held.splice(0, held.indexOf(grant))) forget(old);
      return grant.account;
    },
    ownerOf: (token) => (byAccess.get(token) ?? byRefresh.get(token))?.account,
    newest: (account) => byAccount.get(account)?.at(-1),
    unrevoked: (account) => byAccount.get(account)?.length ?? 0,
    expire(account) {
      for (const grant of byAccount.get(account) ?? []) grant.expiresAt = Math.min(grant.expiresAt, now());
    },
    revoke(account) {
      for (const grant of byAccount.get(account) ?? []) forget(grant);
      byAccount.delete(account);
      account.connectedAt = undefined;
    },
  };
}
