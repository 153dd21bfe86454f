import { Button, Checkbox, Group, Stack, TextInput } from "@mantine/core";
import { IconCategory, IconPlus, IconSearch } from "@tabler/icons-react";
import { Link, useNavigate } from "@tanstack/react-router";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import { api, type ItemOf } from "../api/api.ts";
import { useAll } from "../api/queries.ts";
import { Confirm, Dialog } from "../ui/dialog.tsx";
import { Form, useForm } from "../ui/form.tsx";
import { Note, Page, Panel, Row, Rows } from "../ui/layout.tsx";
import { byName, matching } from "../ui/names.ts";
import { Empty, Loaded } from "../ui/states.tsx";

type AthleteGroup = ItemOf<"GET /v1/groups">;
type Athlete = ItemOf<"GET /v1/athletes">;

const NAMES_SHOWN = 6;

export default function Groups(): ReactNode {
  const { t } = useTranslation(["coach", "ui"]);
  const navigate = useNavigate();
  const groups = useAll("GET /v1/groups");
  const athletes = (useAll("GET /v1/athletes").data ?? []).toSorted(byName);
  const [editing, setEditing] = useState<Partial<AthleteGroup> | null>(null);

  function membersOf({ athleteIds }: AthleteGroup): string {
    const ids = new Set(athleteIds);
    const names = athletes.filter(({ id }) => ids.has(id)).map(({ name }) => name);
    const some = names.slice(0, NAMES_SHOWN).join(", ") + (names.length > NAMES_SHOWN ? "…" : "");
    return [t("athletes", { count: ids.size }), some || []].flat().join(" · ");
  }

  const create = (
    <Button leftSection={<IconPlus size={17} />} onClick={() => setEditing({})}>
      {t("groups.create")}
    </Button>
  );
  return (
    <Page title={t("groups.title")} actions={create}>
      <Panel>
        <Loaded
          query={groups}
          empty={
            <Empty icon={IconCategory} title={t("groups.none")}>
              {t("groups.noneAdvice")}
            </Empty>
          }
        >
          {(items) => (
            <Rows>
              {items.toSorted(byName).map((group) => (
                <Row
                  key={group.id}
                  title={
                    <Link to="/roster" search={{ group: group.id }}>
                      {group.name}
                    </Link>
                  }
                  actions={
                    <>
                      <Button variant="light" onClick={() => navigate({ to: "/planner", search: { who: group.id } })}>
                        {t("groups.plan")}
                      </Button>
                      <Button variant="default" onClick={() => setEditing(group)}>
                        {t("ui:action.edit")}
                      </Button>
                    </>
                  }
                >
                  <Note>{membersOf(group)}</Note>
                </Row>
              ))}
            </Rows>
          )}
        </Loaded>
      </Panel>
      {editing && <GroupEditor group={editing} athletes={athletes} onClose={() => setEditing(null)} />}
    </Page>
  );
}

interface GroupEditorProps {
  group: Partial<AthleteGroup>;
  athletes: Athlete[];
  onClose(): void;
}

function GroupEditor({ group: { id, name = "", athleteIds = [] }, athletes, onClose }: GroupEditorProps): ReactNode {
  const { t } = useTranslation(["coach", "ui"]);
  const [deleting, setDeleting] = useState(false);
  const form = useForm(
    { name, athleteIds },
    (body, onlyChanged) => {
      return id
        ? api.call("PATCH /v1/groups/{id}", { params: { id }, body: onlyChanged(body) })
        : api.call("POST /v1/groups", { body });
    },
    onClose,
  );

  if (id && deleting) {
    const remove = (): Promise<void> => api.call("DELETE /v1/groups/{id}", { params: { id } });
    return (
      <Confirm title={name} action={t("groups.delete")} onConfirm={remove} onClose={onClose}>
        {t("groups.deleteWarning")}
      </Confirm>
    );
  }
  const aside = id && (
    <Button variant="subtle" color="red" px="xs" onClick={() => setDeleting(true)}>
      {t("ui:action.delete")}
    </Button>
  );
  return (
    <Dialog title={id ? name : t("groups.create")} onClose={onClose}>
      <Form form={form} onCancel={onClose} aside={aside}>
        <TextInput label={t("groups.name")} required maxLength={100} data-autofocus {...form.field("name")} />
        <Members
          athletes={athletes}
          chosen={form.values.athleteIds}
          onChange={(athleteIds) => form.set({ athleteIds })}
        />
      </Form>
    </Dialog>
  );
}

/** More checkboxes than this make typing lag, and nobody reads so far. The search finds the rest. */
const MOST_LISTED = 60;

function Members({
  athletes,
  chosen,
  onChange,
}: {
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
    <Stack gap="xs" role="group" aria-label={t("groups.members")}>
      <TextInput
        type="search"
        label={t("groups.members")}
        placeholder={t("search")}
        leftSection={<IconSearch size={16} />}
        value={search}
        onChange={(event) => setSearch(event.currentTarget.value)}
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
