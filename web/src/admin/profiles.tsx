import { Menu } from "@mantine/core";
import { IconSearch } from "@tabler/icons-react";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import { api, type ItemOf } from "../api/api.ts";
import { useAction, useAll } from "../api/queries.ts";
import { MailLink } from "../mail/mail-link.tsx";
import { Badge } from "../ui/badges.tsx";
import { Confirm } from "../ui/dialog.tsx";
import { Initials, Note, Page, Panel, Row } from "../ui/layout.tsx";
import { byName, matching } from "../ui/names.ts";
import { SearchField } from "../ui/search-field.tsx";
import { Empty, FirstFew, Loaded, Notice } from "../ui/states.tsx";
import { toastError } from "../ui/toast.tsx";
import { AdoptTokens } from "./adopt-tokens.tsx";
import { ChooseCoaches } from "./choose-coaches.tsx";
import { LinkShownOnce } from "./link-shown-once.tsx";
import { ManageMenu } from "./manage-menu.tsx";

type Profile = ItemOf<"GET /v1/profiles">;

/** One with an `externalId` is an application's. */
function isUnattended({ ownerId, coaches, externalId }: Profile): boolean {
  return ownerId === null && coaches.length === 0 && externalId === null;
}

export default function Profiles(): ReactNode {
  const { t } = useTranslation("admin");
  // An admin's stream carries no athlete's events.
  const profiles = useAll("GET /v1/profiles", {}, { everyMs: 60_000 });
  const [search, setSearch] = useState("");
  const matches = matching(search);
  const found = profiles.data
    ?.filter(({ name, externalId }) => matches({ name: `${name} ${externalId ?? ""}` }))
    .sort((a, b) => Number(isUnattended(b)) - Number(isUnattended(a)) || byName(a, b));
  const unattended = profiles.data?.filter(isUnattended).length ?? 0;

  const searchBox = <SearchField placeholder={t("profiles.search")} value={search} w={200} onChange={setSearch} />;
  return (
    <Page title={t("profiles.title")} lead={t("profiles.lead")} actions={searchBox}>
      {unattended > 0 && <Notice tone="warn">{t("profiles.unattended", { count: unattended })}</Notice>}
      <Panel>
        <Loaded
          query={{ ...profiles, data: found }}
          empty={<Empty icon={IconSearch} title={t(search ? "people.noMatch" : "profiles.none")} />}
        >
          {(items) => (
            <FirstFew of={items} few={30}>
              {(profile) => <ProfileRow key={profile.id} profile={profile} />}
            </FirstFew>
          )}
        </Loaded>
      </Panel>
    </Page>
  );
}

function ProfileRow({ profile }: { profile: Profile }): ReactNode {
  const { t } = useTranslation(["admin", "ui"]);
  const { id, name, ownerId, externalId, coaches, connections } = profile;
  const [open, setOpen] = useState<"coaches" | "adopt" | "erase" | Profile["connections"][number] | null>(null);
  const close = (): void => setOpen(null);
  const params = { id };
  const claim = useAction(() => api.call("POST /v1/profiles/{id}/claim-link", { params }), { onError: toastError });

  const menu = (
    <ManageMenu name={name}>
      <Menu.Item onClick={() => setOpen("coaches")}>{t("profiles.coaches")}</Menu.Item>
      {!ownerId && <Menu.Item onClick={() => claim.mutate()}>{t("profiles.claim")}</Menu.Item>}
      <Menu.Item onClick={() => setOpen("adopt")}>{t("adopt.title")}</Menu.Item>
      {connections.map((connection) => (
        <Menu.Item key={connection.id} onClick={() => setOpen(connection)}>
          {t("profiles.disconnect", { provider: connection.providerLabel })}
        </Menu.Item>
      ))}
      <Menu.Item color="red" onClick={() => setOpen("erase")}>
        {t("profiles.erase")}
      </Menu.Item>
    </ManageMenu>
  );
  const facts = [
    t(ownerId ? "profiles.claimed" : "profiles.unclaimed"),
    coaches.length > 0 ? t("profiles.coachedBy", { names: coaches.map((coach) => coach.name).join(", ") }) : [],
    externalId === null ? [] : t("profiles.ofApp", { id: externalId }),
    connections.map(({ providerLabel: provider, health }) =>
      health.canSync ? provider : t("profiles.notSyncing", { provider }),
    ),
  ];
  return (
    <Row icon={<Initials name={name} />} title={name} actions={menu}>
      <Note>{facts.flat().join(" · ")}</Note>
      {isUnattended(profile) && <Badge tone="warn">{t("profiles.nobody")}</Badge>}
      {open === "coaches" && <ChooseCoaches profile={profile} onClose={close} />}
      {open === "adopt" && <AdoptTokens athleteId={id} onClose={close} />}
      {open === "erase" && (
        <Confirm
          title={name}
          action={t("profiles.erase")}
          onConfirm={() => api.call("DELETE /v1/profiles/{id}", { params })}
          onClose={close}
        >
          {t("profiles.eraseWarning")} {ownerId && t("profiles.eraseAccount")}
        </Confirm>
      )}
      {open && typeof open === "object" && (
        <Confirm
          title={name}
          action={t("profiles.disconnect", { provider: open.providerLabel })}
          onConfirm={() =>
            api.call("DELETE /v1/profiles/{id}/connections/{connectionId}", { params: { id, connectionId: open.id } })
          }
          onClose={close}
        >
          {t("profiles.disconnectWarning")}{" "}
          {t(open.erasesOnDisconnect ? "profiles.workoutsGo" : "profiles.workoutsStay", {
            provider: open.providerLabel,
          })}
        </Confirm>
      )}
      {claim.data && (
        <LinkShownOnce title={name} label={t("profiles.claimLink")} link={claim.data} onClose={claim.reset}>
          <MailLink linkId={claim.data.id} />
        </LinkShownOnce>
      )}
    </Row>
  );
}
