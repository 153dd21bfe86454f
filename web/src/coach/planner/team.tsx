import { NativeSelect, type NativeSelectProps } from "@mantine/core";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import type { ItemOf } from "../../api/api.ts";

export type Athlete = ItemOf<"GET /v1/athletes">;

export interface Team {
  athletes: Athlete[];
  groups: ItemOf<"GET /v1/groups">[];
}

/** `who` is the id of an athlete or of a group. Anything else means everyone. */
export function athletesIn({ athletes, groups }: Team, who: string): Athlete[] {
  const ids = groups.find(({ id }) => id === who)?.athleteIds ?? (athletes.some(({ id }) => id === who) ? [who] : null);
  const members = new Set(ids);
  return ids ? athletes.filter(({ id }) => members.has(id)) : athletes;
}

export function choicesOf(named: { id: string; name: string }[]): { value: string; label: string }[] {
  return named.map(({ id, name }) => ({ value: id, label: name }));
}

export function WhoSelect({ team, ...props }: NativeSelectProps & { team: Team }): ReactNode {
  const { t } = useTranslation("coach");
  const sections = [
    { group: t("groups.title"), items: choicesOf(team.groups) },
    { group: t("planner.athletes"), items: choicesOf(team.athletes) },
  ];
  return (
    <NativeSelect
      data={[{ value: "", label: t("everyone") }, ...sections.filter(({ items }) => items.length > 0)]}
      {...props}
    />
  );
}
