import { Button, NativeSelect } from "@mantine/core";
import { IconSearch, IconUserPlus } from "@tabler/icons-react";
import { Link, useNavigate, useSearch } from "@tanstack/react-router";
import { type ReactNode, useDeferredValue, useMemo, useState } from "react";
import { useTranslation } from "react-i18next";
import { useAll } from "../api/queries.ts";
import { Credits } from "../ui/credits.tsx";
import { Note, Page, Panel } from "../ui/layout.tsx";
import { byName, matching } from "../ui/names.ts";
import { SearchField } from "../ui/search-field.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { ManageAthlete } from "./manage-athlete.tsx";
import { NoAthletes } from "./no-athletes.tsx";
import { COLUMNS, type Column, inOrder, type RosterEntry } from "./roster-order.ts";
import { RosterTable } from "./roster-table.tsx";

export default function Roster(): ReactNode {
  const { t } = useTranslation("coach");
  const roster = useAll("GET /v1/roster");
  const groups = useAll("GET /v1/groups");
  const [search, setSearch] = useState("");
  const [managing, setManaging] = useState<RosterEntry | null>(null);

  // In the address, so that coming back from an athlete finds the list as it was left.
  const view = useSearch({ strict: false });
  const navigate = useNavigate();
  const change = (to: object): unknown =>
    navigate({ to: "/roster", search: { ...view, ...to }, replace: true, resetScroll: false });
  const group = groups.data?.find(({ id }) => id === view.group);
  const column = COLUMNS.find((each) => each === view.sort) ?? "name";
  const descending = view.descending === true;
  const sortBy = (sort: Column): unknown =>
    change({ sort, descending: sort === column ? !descending : sort !== "name" });

  const shown = useDeferredValue(
    useMemo(() => {
      const members = new Set(group?.athleteIds);
      const entries = (roster.data ?? []).filter(({ athleteId }) => !group || members.has(athleteId));
      return roster.data && inOrder(entries.filter(matching(search)), { column, descending });
    }, [roster.data, group, search, column, descending]),
  );

  const tools = (
    <>
      <SearchField placeholder={t("search")} value={search} onChange={setSearch} w={190} />
      <NativeSelect
        aria-label={t("roster.group")}
        value={group?.id ?? ""}
        onChange={(event) => change({ group: event.currentTarget.value || undefined })}
        data={[
          { value: "", label: t("everyone") },
          ...(groups.data ?? []).toSorted(byName).map(({ id, name }) => ({ value: id, label: name })),
        ]}
        w={160}
      />
      <Button component={Link} to="/add-athletes" leftSection={<IconUserPlus size={17} />} visibleFrom="sm">
        {t("add.title")}
      </Button>
    </>
  );

  return (
    <Page
      title={t("roster.title")}
      eyebrow={shown && t("athletes", { count: shown.length })}
      actions={tools}
      width="full"
    >
      <Loaded query={{ ...roster, data: shown }}>
        {(entries) => {
          if (roster.data?.length === 0) return <NoAthletes />;
          return (
            <>
              <Panel>
                {entries.length === 0 ? (
                  <Empty icon={IconSearch} title={t("roster.noMatch")}>
                    {t("roster.noMatchAdvice")}
                  </Empty>
                ) : (
                  <RosterTable
                    entries={entries}
                    order={{ column, descending }}
                    onSort={sortBy}
                    onManage={setManaging}
                  />
                )}
              </Panel>
              <Note>
                <p>{t("roster.footnote")}</p>
                <Credits of={entries.flatMap(({ attribution }) => attribution)} />
              </Note>
            </>
          );
        }}
      </Loaded>
      {managing && <ManageAthlete {...managing} onClose={() => setManaging(null)} />}
    </Page>
  );
}
