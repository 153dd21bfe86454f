import { Checkbox, Group, Stack } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import { Note } from "../ui/layout.tsx";
import { matching } from "../ui/names.ts";
import { SearchField } from "../ui/search-field.tsx";
import type { Athlete } from "./planner/team.tsx";

/** More checkboxes than this make typing lag, and nobody reads so far. The search finds the rest. */
const MOST_LISTED = 60;

export function Members({
  label,
  athletes,
  chosen,
  onChange,
}: {
  label: string;
  athletes: Athlete[];
  chosen: string[];
  onChange(ids: string[]): void;
}): ReactNode {
  const { t } = useTranslation("coach");
  const [search, setSearch] = useState("");
  const [atFirst] = useState(new Set(chosen));
  const members = new Set(chosen);
  const found = athletes.filter(matching(search)).sort((a, b) => Number(atFirst.has(b.id)) - Number(atFirst.has(a.id)));
  const all = found.length > 0 && found.every(({ id }) => members.has(id));

  function choose(some: Athlete[], member: boolean): void {
    for (const { id } of some) members[member ? "add" : "delete"](id);
    onChange([...members]);
  }

  return (
    <Stack gap="xs" role="group" aria-label={label}>
      <SearchField
        label={label}
        placeholder={t("search")}
        value={search}
        onChange={setSearch}
        onKeyDown={(event) => event.key === "Enter" && event.preventDefault()}
      />
      <Group justify="space-between" px={4}>
        <Checkbox label={t("groups.all", { count: found.length })} checked={all} onChange={() => choose(found, !all)} />
        <Note>{t("groups.chosen", { count: members.size })}</Note>
      </Group>
      <Stack gap="xs" p={4} mah={260} style={{ overflowY: "auto" }}>
        {found.slice(0, MOST_LISTED).map((athlete) => (
          <Checkbox
            key={athlete.id}
            label={athlete.name}
            checked={members.has(athlete.id)}
            onChange={(event) => choose([athlete], event.currentTarget.checked)}
          />
        ))}
        {found.length > MOST_LISTED && <Note>{t("groups.searchForMore", { count: found.length - MOST_LISTED })}</Note>}
      </Stack>
    </Stack>
  );
}
