import { Button, TextInput } from "@mantine/core";
import { IconCategory, IconPlus } from "@tabler/icons-react";
import { Link, useNavigate } from "@tanstack/react-router";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import { api, type ItemOf } from "../api/api.ts";
import { useAll } from "../api/queries.ts";
import { Confirm, Dialog } from "../ui/dialog.tsx";
import { Form, useForm } from "../ui/form.tsx";
import { Note, Page, Panel, Row, Rows } from "../ui/layout.tsx";
import { byName } from "../ui/names.ts";
import { Empty, Loaded } from "../ui/states.tsx";
import { Members } from "./members.tsx";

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
          label={t("groups.members")}
          athletes={athletes}
          chosen={form.values.athleteIds}
          onChange={(athleteIds) => form.set({ athleteIds })}
        />
      </Form>
    </Dialog>
  );
}
