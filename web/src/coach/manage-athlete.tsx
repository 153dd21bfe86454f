import { Button, Checkbox, Divider, Group, Stack } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import { api, type ItemOf } from "../api/api.ts";
import { useAction, useAll, useApi } from "../api/queries.ts";
import { useMe } from "../api/session.ts";
import { useFormat } from "../format/use-format.ts";
import { MailLink } from "../mail/mail-link.tsx";
import { CopyField } from "../ui/copy-field.tsx";
import { Confirm, Dialog } from "../ui/dialog.tsx";
import { Note } from "../ui/layout.tsx";
import { byName } from "../ui/names.ts";
import { Loaded } from "../ui/states.tsx";
import { toast, toastError } from "../ui/toast.tsx";

export function ManageAthlete({
  athleteId,
  name,
  onClose,
}: {
  athleteId: string;
  name: string;
  onClose(): void;
}): ReactNode {
  const { t } = useTranslation("coach");
  const me = useMe();
  const [ending, setEnding] = useState<"release" | "erase" | null>(null);
  const params = { id: athleteId };
  const own = athleteId === me.athleteId;
  const sharing = useApi("GET /v1/athletes/{id}/sharing", { params }, { enabled: !ending });
  const groups = useAll("GET /v1/groups").data ?? [];

  if (ending) {
    const end = (): Promise<void> =>
      ending === "erase"
        ? api.call("DELETE /v1/athletes/{id}", { params })
        : api.call("DELETE /v1/athletes/{id}/coaches/{coachId}", { params: { ...params, coachId: me.id } });
    return (
      <Confirm title={name} action={t(`manage.${ending}`)} onConfirm={end} onClose={onClose}>
        {t(`manage.${ending}Warning`)} {ending === "release" && !sharing.data?.claimed && t("manage.leavesUnclaimed")}
      </Confirm>
    );
  }

  return (
    <Dialog title={name} onClose={onClose}>
      <Loaded query={sharing}>
        {({ claimed }) => (
          <Stack>
            {groups.length > 0 && (
              <Stack gap="xs" role="group" aria-label={t("groups.title")}>
                <Note>{t("groups.title")}</Note>
                {groups.toSorted(byName).map((group) => (
                  <Membership key={group.id} group={group} athleteId={athleteId} />
                ))}
              </Stack>
            )}
            {claimed ? <Note>{t(own ? "manage.own" : "manage.claimed")}</Note> : <ClaimLink athleteId={athleteId} />}

            <Divider />
            <Group gap="xs">
              {!own && (
                <Button variant="default" onClick={() => setEnding("release")}>
                  {t("manage.release")}
                </Button>
              )}
              {(own || !claimed) && (
                <Button variant="subtle" color="red" onClick={() => setEnding("erase")}>
                  {t("manage.erase")}
                </Button>
              )}
            </Group>
          </Stack>
        )}
      </Loaded>
    </Dialog>
  );
}

function Membership({ group, athleteId }: { group: ItemOf<"GET /v1/groups">; athleteId: string }): ReactNode {
  const others = group.athleteIds.filter((id) => id !== athleteId);
  const change = useAction(
    (member: boolean) =>
      api.call("PATCH /v1/groups/{id}", {
        params: { id: group.id },
        body: { athleteIds: member ? [...others, athleteId] : others },
      }),
    { onError: toastError },
  );
  return (
    <Checkbox
      label={group.name}
      checked={change.isPending ? change.variables : group.athleteIds.includes(athleteId)}
      onChange={(event) => change.mutate(event.currentTarget.checked)}
    />
  );
}

export function ClaimLink({ athleteId }: { athleteId: string }): ReactNode {
  const { t } = useTranslation("coach");
  const format = useFormat();
  const params = { id: athleteId };
  const make = useAction(() => api.call("POST /v1/athletes/{id}/claim-link", { params }), { onError: toastError });
  const revoke = useAction(() => api.call("DELETE /v1/athletes/{id}/claim-link", { params }), {
    onError: toastError,
    onDone() {
      make.reset();
      toast(t("claim.revoked"));
    },
  });
  return (
    <Stack gap="xs">
      {make.data && <CopyField label={t("claim.link")} value={make.data.url} />}
      <Note>{make.data ? t("claim.expires", { date: format.moment(make.data.expiresAt) }) : t("claim.note")}</Note>
      {make.data && <MailLink linkId={make.data.id} />}
      <Group gap="xs">
        {!make.data && (
          <Button variant="light" loading={make.isPending} onClick={() => make.mutate()}>
            {t("claim.make")}
          </Button>
        )}
        <Button variant="subtle" loading={revoke.isPending} onClick={() => revoke.mutate()}>
          {t("claim.revoke")}
        </Button>
      </Group>
    </Stack>
  );
}
