import { Button, Group, NativeSelect, QRCode, Stack, TextInput } from "@mantine/core";
import { Link } from "@tanstack/react-router";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import { api, type ReplyOf } from "../api/api.ts";
import { useAction, useApi } from "../api/queries.ts";
import { BROWSER_ZONE, zoneChoices } from "../format/time-zones.ts";
import { useFormat } from "../format/use-format.ts";
import { MailLink } from "../mail/mail-link.tsx";
import { preferences } from "../preferences.ts";
import { AmountField } from "../ui/amount-field.tsx";
import { CopyField } from "../ui/copy-field.tsx";
import { Confirm, Dialog } from "../ui/dialog.tsx";
import { Form, useForm } from "../ui/form.tsx";
import { Columns, Note, Page, Panel } from "../ui/layout.tsx";
import { Loaded } from "../ui/states.tsx";
import { toastError } from "../ui/toast.tsx";
import { KeyAthletes } from "./key-athletes.tsx";
import { ClaimLink } from "./manage-athlete.tsx";

const ZONES = zoneChoices(BROWSER_ZONE);

export default function AddAthletes(): ReactNode {
  const { t } = useTranslation("coach");
  const joinLink = useApi("GET /v1/join-link");
  return (
    <Page title={t("add.title")}>
      <Columns>
        <Panel title={t("join.title")} note={t("join.note")}>
          <Loaded query={joinLink}>{({ link }) => (link ? <JoinLink {...link} /> : <NewJoinLink />)}</Loaded>
        </Panel>
        <Panel title={t("add.profile")} note={t("add.profileNote")}>
          <NewProfile />
        </Panel>
      </Columns>
      <KeyAthletes />
    </Page>
  );
}

function NewJoinLink(): ReactNode {
  const { t } = useTranslation("coach");
  const [days, setDays] = useState(14);
  const make = useAction(() => api.call("POST /v1/join-link", { body: { days } }), { onError: toastError });
  return (
    <Group align="flex-end" gap="xs">
      <NativeSelect
        label={t("join.lasts")}
        value={days}
        onChange={(event) => setDays(Number(event.currentTarget.value))}
        data={[1, 7, 14, 30, 90].map((count) => ({ value: String(count), label: t("join.days", { count }) }))}
      />
      <Button loading={make.isPending} onClick={() => make.mutate()}>
        {t("join.make")}
      </Button>
    </Group>
  );
}

function JoinLink({ id, url, expiresAt }: ReplyOf<"POST /v1/join-link">): ReactNode {
  const { t } = useTranslation("coach");
  const format = useFormat();
  const [revoking, setRevoking] = useState(false);
  return (
    <Stack>
      <CopyField label={t("join.link")} value={url} />
      <Group gap="lg">
        <QRCode value={url} size={168} aria-label={t("join.code")} color="black" bg="white" />
        <Stack gap="xs" flex="1 1 160px" align="flex-start">
          <Note>{t("join.scan")}</Note>
          <Note>{t("join.expires", { date: format.moment(expiresAt) })}</Note>
          <Button variant="default" onClick={() => setRevoking(true)}>
            {t("join.revoke")}
          </Button>
        </Stack>
      </Group>
      <MailLink linkId={id} many />
      {revoking && (
        <Confirm
          title={t("join.title")}
          action={t("join.revoke")}
          onConfirm={() => api.call("DELETE /v1/join-link")}
          onClose={() => setRevoking(false)}
        >
          {t("join.revokeWarning")}
        </Confirm>
      )}
    </Stack>
  );
}

function NewProfile(): ReactNode {
  const { t } = useTranslation("coach");
  const [added, setAdded] = useState<ReplyOf<"POST /v1/athletes"> | null>(null);
  const blank = { name: "", sex: "" as "" | "male" | "female", birthYear: "" as number | string };
  const form = useForm(
    { ...blank, timeZone: BROWSER_ZONE },
    ({ sex, birthYear, ...profile }) =>
      api.call("POST /v1/athletes", {
        body: {
          ...profile,
          sex: sex || null,
          birthYear: birthYear === "" ? null : Number(birthYear),
          language: preferences().language,
        },
      }),
    (athlete): void => {
      setAdded(athlete);
      form.set(blank);
    },
  );
  return (
    <>
      <Form form={form} submit={t("add.submit")}>
        <TextInput label={t("add.name")} required maxLength={200} autoComplete="off" {...form.field("name")} />
        <NativeSelect label={t("add.timeZone")} data={ZONES} {...form.field("timeZone")} />
        <Group grow align="flex-start">
          <AmountField label={t("add.birthYear")} allowDecimal={false} {...form.field("birthYear")} />
          <NativeSelect
            label={t("add.sex")}
            data={(["", "female", "male"] as const).map((value) => ({ value, label: t(`add.${value || "unstated"}`) }))}
            {...form.field("sex")}
          />
        </Group>
        <Note>{t("add.optionalNote")}</Note>
      </Form>
      {added && (
        <Dialog title={t("add.added", { name: added.name })} onClose={() => setAdded(null)}>
          <Stack>
            <ClaimLink athleteId={added.id} />
            <Button component={Link} to={`/athletes/${added.id}`}>
              {t("add.open")}
            </Button>
          </Stack>
        </Dialog>
      )}
    </>
  );
}
