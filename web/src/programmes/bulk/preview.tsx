import { Group, Stack } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import type { Athlete } from "../../coach/planner/team.tsx";
import { useFormat } from "../../format/use-format.ts";
import { Badge } from "../../ui/badges.tsx";
import { explain } from "../../ui/explain.ts";
import { Note, Row } from "../../ui/layout.tsx";
import { FirstFew, Loading, Notice } from "../../ui/states.tsx";
import { type BulkChange, changeSentence, tallySentence } from "./outcome.ts";

type ForOne = BulkChange["athletes"][number];

const CLASHES = ["pastRace", "race", "away", "rest", "plan"] as const;
const MOST_DATES = 4;

interface PreviewProps {
  /** All that `ask` sends. */
  of: object;
  ask(): Promise<BulkChange>;
  athletes: Athlete[];
}

/** What a change would do to each athlete, with those who need a second look first. */
export function Preview({ of, ask, athletes }: PreviewProps): ReactNode {
  const { t } = useTranslation("programmes");
  const asked = JSON.stringify(of);
  const [settled] = useDebouncedValue(asked, 250);
  const { data, error } = useQuery({
    queryKey: ["preview", asked],
    queryFn: ask,
    enabled: asked === settled,
    // Read again after the change is made, it would tell of making it twice.
    staleTime: "static",
    gcTime: 0,
  });
  if (error) return <Notice tone="warn">{explain(error)}</Notice>;
  if (!data) return <Loading />;

  const concerns = ({ forecast }: ForOne): number =>
    Math.sign(forecast?.clashes.length ?? 0) + 2 * Math.sign(forecast?.spikes?.length ?? 0);
  const rows = athletes
    .flatMap(({ id, name }) =>
      data.athletes.filter(({ athleteId }) => athleteId === id).map((one) => ({ ...one, name })),
    )
    .sort((one, other) => concerns(other) - concerns(one));
  const [only, another] = rows;
  return (
    <Stack gap={6} component="section" aria-label={t("preview.title")}>
      <b role="status">{changeSentence(data, "will") || t("will.nothing")}</b>
      {only && !another ? (
        <Forecast of={only} />
      ) : (
        <FirstFew of={rows}>
          {(one) => (
            <Row key={one.athleteId} title={one.name}>
              <Note>{tallySentence(one, "will")}</Note>
              <Forecast of={one} />
            </Row>
          )}
        </FirstFew>
      )}
    </Stack>
  );
}

function Forecast({ of: { forecast, alreadyAssigned, created, updated, deleted } }: { of: ForOne }): ReactNode {
  const { t } = useTranslation("programmes");
  const format = useFormat();
  if (alreadyAssigned) return <Note>{t("preview.alreadyAssigned")}</Note>;
  if (!forecast || created + updated + deleted === 0) return null;
  const { clashes, spikes } = forecast;
  // Taking plans away can leave a later spike, but that it does not is no news.
  if (created + updated === 0 && !spikes?.length) return null;

  function listed(all: string[]): string {
    const more = all.length > MOST_DATES ? ` ${t("preview.more", { count: all.length - MOST_DATES })}` : "";
    return all.slice(0, MOST_DATES).join(", ") + more;
  }
  const spiking = spikes?.map(({ from, acwr }) =>
    t("preview.spikeFrom", { date: format.day(from, "short"), ratio: format.number(acwr, 1) }),
  );
  return (
    <Stack gap={4} mt={2}>
      {!!spiking?.length && (
        <Concern tone="bad" label={t("preview.spike")}>
          {listed(spiking)}
        </Concern>
      )}
      {CLASHES.map((kind) => {
        const found = clashes.filter((clash) => clash.with === kind);
        const days = found.map(
          ({ date, name }) => format.day(date, "short") + (name && /race/i.test(kind) ? ` (${name})` : ""),
        );
        return (
          found.length > 0 && (
            <Concern key={kind} tone={kind === "race" ? "info" : "warn"} label={t(`preview.clash.${kind}`)}>
              {listed([...new Set(days)])}
            </Concern>
          )
        );
      })}
      {spikes === null && <Note>{t("preview.notAssessed")}</Note>}
      {spikes?.length === 0 && <Note>{t(clashes.length === 0 ? "preview.clear" : "preview.noSpike")}</Note>}
    </Stack>
  );
}

function Concern({
  tone,
  label,
  children,
}: {
  tone: "bad" | "warn" | "info";
  label: string;
  children: string;
}): ReactNode {
  return (
    <Group gap="2px 8px" align="baseline">
      <Badge tone={tone}>{label}</Badge>
      <Note>{children}</Note>
    </Group>
  );
}
