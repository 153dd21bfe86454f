import { Button, Checkbox, TextInput } from "@mantine/core";
import { IconKey, IconPlus } from "@tabler/icons-react";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import { api, type ItemOf, type ReplyOf } from "../api/api.ts";
import { useAll } from "../api/queries.ts";
import { useFormat } from "../format/use-format.ts";
import { Badge } from "../ui/badges.tsx";
import { Confirm, Dialog } from "../ui/dialog.tsx";
import { Form, useForm } from "../ui/form.tsx";
import { Note, Page, Panel, Row, Rows } from "../ui/layout.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { ShownOnce } from "./shown-once.tsx";

export default function Keys(): ReactNode {
  const { t } = useTranslation("admin");
  const format = useFormat();
  const keys = useAll("GET /v1/keys");
  const [creating, setCreating] = useState(false);
  const [revoking, setRevoking] = useState<ItemOf<"GET /v1/keys"> | null>(null);

  const actions = (
    <>
      <Button variant="default" component="a" href="/reference">
        {t("keys.reference")}
      </Button>
      <Button leftSection={<IconPlus size={17} />} onClick={() => setCreating(true)}>
        {t("keys.create")}
      </Button>
    </>
  );
  return (
    <Page title={t("keys.title")} lead={t("keys.lead")} actions={actions}>
      <Panel>
        <Loaded
          query={keys}
          empty={
            <Empty icon={IconKey} title={t("keys.none")}>
              {t("keys.noneAdvice")}
            </Empty>
          }
        >
          {(items) => (
            <Rows>
              {items.map((key) => (
                <Row
                  key={key.id}
                  title={key.name}
                  actions={
                    <>
                      <Badge tone={key.readOnly ? "neutral" : "info"}>
                        {t(key.readOnly ? "keys.readOnly" : "keys.readWrite")}
                      </Badge>
                      <Button variant="default" onClick={() => setRevoking(key)}>
                        {t("revoke")}
                      </Button>
                    </>
                  }
                >
                  <Note>
                    <code>lw_…{key.endsWith}</code> · {format.moment(key.createdAt)}
                  </Note>
                </Row>
              ))}
            </Rows>
          )}
        </Loaded>
      </Panel>
      {creating && <NewKey onClose={() => setCreating(false)} />}
      {revoking && (
        <Confirm
          title={revoking.name}
          action={t("revoke")}
          onConfirm={() => api.call("DELETE /v1/keys/{id}", { params: { id: revoking.id } })}
          onClose={() => setRevoking(null)}
        >
          {t("keys.revokeWarning")}
        </Confirm>
      )}
    </Page>
  );
}

function NewKey({ onClose }: { onClose(): void }): ReactNode {
  const { t } = useTranslation("admin");
  const [made, setMade] = useState<ReplyOf<"POST /v1/keys">>();
  const form = useForm({ name: "", readOnly: true }, (body) => api.call("POST /v1/keys", { body }), setMade);
  if (made)
    return (
      <ShownOnce title={made.name} label={t("keys.key")} value={made.key} advice={t("keys.advice")} onClose={onClose} />
    );
  return (
    <Dialog title={t("keys.create")} onClose={onClose}>
      <Form form={form} submit={t("keys.submit")} onCancel={onClose}>
        <TextInput label={t("keys.name")} required maxLength={200} data-autofocus {...form.field("name")} />
        <Checkbox
          label={t("keys.mayWrite")}
          checked={!form.values.readOnly}
          onChange={(event) => form.set({ readOnly: !event.currentTarget.checked })}
        />
      </Form>
    </Dialog>
  );
}
