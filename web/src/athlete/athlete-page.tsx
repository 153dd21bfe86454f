import { Link, useLocation, useParams } from "@tanstack/react-router";
import { type ComponentProps, createContext, type ReactNode, useContext } from "react";
import { useTranslation } from "react-i18next";
import type { ItemOf, ReplyOf } from "../api/api.ts";
import { useApi } from "../api/queries.ts";
import { useMe } from "../api/session.ts";
import { today } from "../format/days.ts";
import { Page } from "../ui/layout.tsx";
import { Loaded } from "../ui/states.tsx";
import css from "./athlete.module.css";
import { pathForCoach, type Section, TABS } from "./sections.ts";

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
    const { t } = useTranslation(["ui", "athlete", "activity", "season"]);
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

const showCurrent = (links: HTMLElement | null): void =>
  links?.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest", inline: "center" });

const EXACTLY = { exact: true, includeSearch: false };

/** For a coach, the title is the athlete's name, over their tabs. The athlete has those in the app's own navigation. */
export function AthletePage({ children, ...page }: ComponentProps<typeof Page>): ReactNode {
  const { t } = useTranslation("athlete");
  const { name, visited, pathTo } = useAthlete();
  const path = useLocation({ select: ({ pathname }) => pathname.replace(/\/$/, "") });
  const current = TABS.find(({ sections }) => sections.some((section) => pathTo(section) === path));
  const heading = visited ? { title: name, eyebrow: page.eyebrow ?? page.title, actions: page.actions } : page;
  return (
    // Narrow pages start where their neighbours do, so that the links stay under the pointer.
    <Page {...heading} width={page.width === "full" ? "full" : undefined} lead={undefined}>
      {visited && (
        <nav className={css.tabs} aria-label={name} ref={showCurrent}>
          {TABS.map(({ tab, first }) => (
            <Link key={tab} to={pathTo(first)} activeOptions={EXACTLY} aria-current={tab === current?.tab || undefined}>
              {t(`tabs.${tab}`)}
            </Link>
          ))}
        </nav>
      )}
      {current && current.sections.length > 1 && (
        <nav className={css.sections} aria-label={t(`tabs.${current.tab}`)}>
          {current.sections.map((section) => (
            <Link key={section} to={pathTo(section)} activeOptions={EXACTLY}>
              {t(`tab.${section}`)}
            </Link>
          ))}
        </nav>
      )}
      {!visited && page.lead && <div className={css.lead}>{page.lead}</div>}
      {page.width === "narrow" ? <div className={css.narrow}>{children}</div> : children}
    </Page>
  );
}
