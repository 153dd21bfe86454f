import { Button, Menu } from "@mantine/core";
import { IconPlus, IconSearch } from "@tabler/icons-react";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import { api } from "../api/api.ts";
import { useAction, useAll } from "../api/queries.ts";
import type { Person } from "../api/session.ts";
import { useFormat } from "../format/use-format.ts";
import { Confirm } from "../ui/dialog.tsx";
import { Initials, Note, Page, Panel, Row, Rows } from "../ui/layout.tsx";
import { byName, matching } from "../ui/names.ts";
import { SearchField } from "../ui/search-field.tsx";
import { Empty, FirstFew, Loaded } from "../ui/states.tsx";
import { toastError } from "../ui/toast.tsx";
import { AdoptTokens } from "./adopt-tokens.tsx";
import { LinkShownOnce } from "./link-shown-once.tsx";
import { ManageMenu } from "./manage-menu.tsx";
import { EditRoles, Invite } from "./people-dialogs.tsx";

export default function People(): ReactNode {
  const { t } = useTranslation(["admin", "ui"]);
  const people = useAll("GET /v1/people");
  const [search, setSearch] = useState("");
  const [inviting, setInviting] = useState(false);
  const matches = matching(search);
  const found = people.data?.filter(({ name, email }) => matches({ name: `${name} ${email}` })).sort(byName);

  const actions = (
    <>
      <SearchField placeholder={t("people.search")} value={search} w={200} onChange={setSearch} />
      <Button leftSection={<IconPlus size={17} />} onClick={() => setInviting(true)}>
        {t("invite.title")}
      </Button>
    </>
  );
  return (
    <Page title={t("people.title")} lead={t("people.lead")} actions={actions}>
      <Invitations />
      <Panel>
        <Loaded query={{ ...people, data: found }} empty={<Empty icon={IconSearch} title={t("people.noMatch")} />}>
          {(items) => (
            <FirstFew of={items} few={30}>
              {(person) => <PersonRow key={person.id} person={person} />}
            </FirstFew>
          )}
        </Loaded>
      </Panel>
      {inviting && <Invite onClose={() => setInviting(false)} />}
    </Page>
  );
}

function PersonRow({ person }: { person: Person }): ReactNode {
  const { t } = useTranslation(["admin", "ui"]);
  const [open, setOpen] = useState<"roles" | "adopt" | "remove" | null>(null);
  const { name, athleteId } = person;
  const params = { id: person.id };
  const close = (): void => setOpen(null);
  const reset = useAction(() => api.call("POST /v1/people/{id}/reset-link", { params }), { onError: toastError });

  const menu = (
    <ManageMenu name={name}>
      <Menu.Item onClick={() => setOpen("roles")}>{t("people.roles")}</Menu.Item>
      <Menu.Item onClick={() => reset.mutate()}>{t("people.reset")}</Menu.Item>
      {athleteId && <Menu.Item onClick={() => setOpen("adopt")}>{t("adopt.title")}</Menu.Item>}
      <Menu.Item color="red" onClick={() => setOpen("remove")}>
        {t("people.remove")}
      </Menu.Item>
    </ManageMenu>
  );
  return (
    <Row icon={<Initials name={name} />} title={name} actions={menu}>
      <Note>{[...person.roles.map((role) => t(`ui:role.${role}`)), person.email].join(" · ")}</Note>
      {open === "roles" && <EditRoles person={person} onClose={close} />}
      {open === "adopt" && athleteId && <AdoptTokens athleteId={athleteId} onClose={close} />}
      {open === "remove" && (
        <Confirm
          title={name}
          action={t("people.remove")}
          onConfirm={() => api.call("DELETE /v1/people/{id}", { params })}
          onClose={close}
        >
          {t("people.removeWarning")} {(athleteId || person.roles.includes("coach")) && t("profiles.stay")}
        </Confirm>
      )}
      {reset.data && (
        <LinkShownOnce title={name} label={t("people.resetLink")} link={reset.data} onClose={reset.reset} />
      )}
    </Row>
  );
}

function Invitations(): ReactNode {
  const { t } = useTranslation(["admin", "ui"]);
  const format = useFormat();
  const open = useAll("GET /v1/invitations").data ?? [];
  const revoke = useAction((id: string) => api.call("DELETE /v1/invitations/{id}", { params: { id } }), {
    onError: toastError,
  });
  if (open.length === 0) return null;
  return (
    <Panel title={t("invite.open")}>
      <Rows>
        {open.map(({ id, note, roles, expiresAt }) => (
          <Row
            key={id}
            title={note ?? t("invite.unnamed")}
            actions={
              <Button variant="default" disabled={revoke.isPending} onClick={() => revoke.mutate(id)}>
                {t("revoke")}
              </Button>
            }
          >
            <Note>
              {[
                ...roles.map((role) => t(`ui:role.${role}`)),
                t("invite.expires", { when: format.ago(expiresAt) }),
              ].join(" · ")}
            </Note>
          </Row>
        ))}
      </Rows>
    </Panel>
  );
}
