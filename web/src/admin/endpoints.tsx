import { Button, Group } from "@mantine/core";
import { IconPlus, IconWebhook } from "@tabler/icons-react";
import { Link } from "@tanstack/react-router";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import { useAll } from "../api/queries.ts";
import { Note, Page, Panel, Row, Rows } from "../ui/layout.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { EndpointBadge, EndpointEditor, endpointName } from "./endpoint-editor.tsx";
import { WATCHING } from "./watching.ts";

export default function Endpoints(): ReactNode {
  const { t } = useTranslation("admin");
  const endpoints = useAll("GET /v1/webhook-endpoints", {}, WATCHING);
  const [creating, setCreating] = useState(false);
  const create = (
    <Button leftSection={<IconPlus size={17} />} onClick={() => setCreating(true)}>
      {t("hooks.create")}
    </Button>
  );
  return (
    <Page title={t("hooks.title")} lead={t("hooks.lead")} actions={create}>
      <Panel>
        <Loaded
          query={endpoints}
          empty={
            <Empty icon={IconWebhook} title={t("hooks.none")}>
              {t("hooks.noneAdvice")}
            </Empty>
          }
        >
          {(items) => (
            <Rows>
              {items.map((endpoint) => (
                <Row
                  key={endpoint.id}
                  title={
                    <Group gap="xs">
                      <Link to={`/admin/webhooks/${endpoint.id}`}>{endpointName(endpoint)}</Link>
                      <EndpointBadge {...endpoint} />
                    </Group>
                  }
                  actions={
                    <Button variant="default" component={Link} to={`/admin/webhooks/${endpoint.id}`}>
                      {t("hooks.open")}
                    </Button>
                  }
                >
                  <code>{endpoint.url}</code>
                  <Note>{endpoint.types?.join(", ") ?? t("hooks.every")}</Note>
                </Row>
              ))}
            </Rows>
          )}
        </Loaded>
      </Panel>
      {creating && <EndpointEditor onClose={() => setCreating(false)} />}
    </Page>
  );
}
