import { IconDots, IconLogout, IconUserCircle } from "@tabler/icons-react";
import { Link, useLocation } from "@tanstack/react-router";
import { lazy, type ReactNode, Suspense, useState } from "react";
import { useTranslation } from "react-i18next";
import { signOut, useMe } from "../api/session.ts";
import { UnreadMark } from "../comments/unread.tsx";
import { usePreferences } from "../preferences.ts";
import { toastError } from "../ui/toast.tsx";
import type { NavigationEntry } from "./area.ts";
import { navigationFor } from "./areas.ts";
import css from "./navigation.module.css";

const More = lazy(() => import("./more.tsx"));

const TABS = 4;

function Entry({
  entry: { to, covers, icon: Drawing, label },
  onClick,
}: {
  entry: NavigationEntry;
  onClick?(): void;
}): ReactNode {
  const { language } = usePreferences();
  const isHome = navigationFor(useMe().roles)[0]?.to === to;
  const isCurrent = useLocation({ select: ({ pathname }) => covers?.includes(pathname) });
  return (
    <Link
      to={to}
      className={css.entry}
      onClick={onClick}
      aria-current={isCurrent ? "page" : undefined}
      activeOptions={{ includeSearch: false }}
    >
      <Drawing size={20} stroke={1.7} aria-hidden />
      <span>{label[language]}</span>
      {isHome && <UnreadMark />}
    </Link>
  );
}

/** Everywhere that a person can go, by role. */
function Directory({ onGo }: { onGo?(): void }): ReactNode {
  const { t } = useTranslation();
  const me = useMe();
  const entries = navigationFor(me.roles);
  const roles = [...new Set(entries.map(({ role }) => role))];
  return (
    <>
      {roles.map((role) => (
        <div key={role}>
          {roles.length > 1 && <div className={css.role}>{t(`role.${role}`)}</div>}
          {entries
            .filter((entry) => entry.role === role)
            .map((entry) => (
              <Entry key={entry.to} entry={entry} onClick={onGo} />
            ))}
        </div>
      ))}
      <div className={css.person}>
        <Link to="/account" className={css.entry} onClick={onGo} aria-label={`${t("shell.account")}: ${me.name}`}>
          <IconUserCircle size={20} stroke={1.7} aria-hidden />
          <span>{me.name}</span>
        </Link>
        <button type="button" className={css.entry} onClick={() => signOut().catch(toastError)}>
          <IconLogout size={20} stroke={1.7} aria-hidden />
          <span>{t("shell.signOut")}</span>
        </button>
      </div>
    </>
  );
}

export function SideNavigation(): ReactNode {
  const { t } = useTranslation();
  return (
    <nav className={css.side} aria-label={t("shell.navigation")}>
      <Directory />
    </nav>
  );
}

export function Tabs(): ReactNode {
  const { t } = useTranslation();
  // Null until it is first asked for, which is when it is loaded.
  const [open, setOpen] = useState<boolean | null>(null);
  const entries = navigationFor(useMe().roles).slice(0, TABS);
  return (
    <>
      <nav className={css.tabs} aria-label={t("shell.navigation")}>
        {entries.map((entry) => (
          <Entry key={entry.to} entry={entry} />
        ))}
        <button type="button" className={css.entry} aria-haspopup="dialog" onClick={() => setOpen(true)}>
          <IconDots size={20} stroke={1.7} aria-hidden />
          <span>{t("shell.more")}</span>
        </button>
      </nav>
      <Suspense>
        {open !== null && (
          <More open={open} onClose={() => setOpen(false)}>
            <div className={css.sheet}>
              <Directory onGo={() => setOpen(false)} />
            </div>
          </More>
        )}
      </Suspense>
    </>
  );
}
