import { NativeSelect, type NativeSelectProps } from "@mantine/core";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import type { ItemOf } from "../../api/api.ts";
import { useAll } from "../../api/queries.ts";
import { byName } from "../../ui/names.ts";

export type Athlete = ItemOf<"GET /v1/athletes">;

export interface Team {
  athletes: Athlete[];
  groups: ItemOf<"GET /v1/groups">[];
}

/** By name. */
export function useTeam(): { data: Team | undefined; error: Error | null; refetch(): unknown } {
  const athletes = useAll("GET /v1/athletes");
  const groups = useAll("GET /v1/groups");
  return {
    data: athletes.data &&
      groups.data && { athletes: athletes.data.toSorted(byName), groups: groups.data.toSorted(byName) },
    error: athletes.error ?? groups.error,
    refetch: () => Promise.all([athletes.refetch(), groups.refetch()]),
  };
}

/** `who` is the id of an athlete or of a group. Empty, it means everyone. One that has gone means nobody. */
export function athletesIn({ athletes, groups }: Team, who: string): Athlete[] {
  if (who === "") return athletes;
  const members = new Set(groups.find(({ id }) => id === who)?.athleteIds ?? [who]);
  return athletes.filter(({ id }) => members.has(id));
}

function hasGone({ athletes, groups }: Team, who: string): boolean {
  return who !== "" && ![...athletes, ...groups].some(({ id }) => id === who);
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
  const gone = hasGone(team, String(props.value)) ? [{ value: String(props.value), label: "—", disabled: true }] : [];
  return (
    <NativeSelect
      data={[...gone, { value: "", label: t("everyone") }, ...sections.filter(({ items }) => items.length > 0)]}
      {...props}
      error={gone.length > 0 ? t("planner.gone") : props.error}
    />
  );
}
