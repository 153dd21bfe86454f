import { Link, useParams } from "@tanstack/react-router";
import { type ComponentProps, createContext, type ReactNode, useContext } from "react";
import { useTranslation } from "react-i18next";
import type { ItemOf, ReplyOf } from "../api/api.ts";
import { useApi } from "../api/queries.ts";
import { useMe } from "../api/session.ts";
import { today } from "../format/days.ts";
import { Page } from "../ui/layout.tsx";
import { Loaded } from "../ui/states.tsx";
import css from "./athlete.module.css";
import { pathForCoach, SECTIONS, type Section } from "./sections.ts";

interface Athlete extends ReplyOf<"GET /v1/athletes/{id}"> {
  /** The reader is this athlete. */
  own: boolean;
  /** Their own date, wherever they or the reader are. */
  today: string;
  unknown: ItemOf<"GET /v1/athletes/{id}/unknown-days">[];
  params: { id: string };
  /** Reached through `/athletes/ID`, where the pages have tabs of their own. */
  visited: boolean;
  pathTo(section: Section): string;
}

const AthleteContext = createContext<Athlete | null>(null);

export function useAthlete(): Athlete {
  const athlete = useContext(AthleteContext);
  if (!athlete) throw new Error("useAthlete is for pages made with aboutAthlete.");
  return athlete;
}

/** Whether the reader may connect, export and erase: the athlete, or their coach until they claim the profile. */
export function useInCharge(): boolean {
  const { own, params } = useAthlete();
  const sharing = useApi("GET /v1/athletes/{id}/sharing", { params }, { enabled: !own });
  return own || sharing.data?.claimed === false;
}

/** Makes a page about the athlete in the address, or else about the reader. */
export function aboutAthlete(Content: () => ReactNode): () => ReactNode {
  return function AboutAthlete(): ReactNode {
    const { t } = useTranslation(["ui", "athlete", "activity"]);
    const me = useMe();
    const named: string | undefined = useParams({ strict: false }).id;
    const params = { id: named ?? me.athleteId ?? "" };
    const profile = useApi("GET /v1/athletes/{id}", { params });
    // Midnight is no event.
    const days = useApi("GET /v1/athletes/{id}/unknown-days", { params }, { everyMs: 30_000 }).data;
    const pathTo = (section: Section): string => (named ? pathForCoach(named, section) : `/${section}`);
    const loaded = (
      <Loaded query={profile}>
        {(found) => (
          <AthleteContext
            value={{
              ...found,
              own: found.id === me.athleteId,
              today: days?.today ?? today(found.timeZone),
              unknown: days?.items ?? [],
              visited: !!named,
              params,
              pathTo,
            }}
          >
            <Content />
          </AthleteContext>
        )}
      </Loaded>
    );
    return profile.error && !profile.data ? <Page title={t("role.athlete")}>{loaded}</Page> : loaded;
  };
}

const showTab = (tab: HTMLElement | null): void =>
  tab?.querySelector("[aria-current=page]")?.scrollIntoView({ block: "nearest", inline: "center" });

/** For a coach, the title is the athlete's name and the page is one of its tabs. */
export function AthletePage({ children, ...page }: ComponentProps<typeof Page>): ReactNode {
  const { t } = useTranslation("athlete");
  const { name, visited, pathTo } = useAthlete();
  if (!visited) return <Page {...page}>{children}</Page>;
  return (
    <Page title={name} eyebrow={page.eyebrow ?? page.title} actions={page.actions}>
      <nav className={css.tabs} aria-label={name} ref={showTab}>
        {SECTIONS.map((section) => (
          <Link key={section} to={pathTo(section)} activeOptions={{ exact: true, includeSearch: false }}>
            {t(`tab.${section}`)}
          </Link>
        ))}
      </nav>
      {children}
    </Page>
  );
}
