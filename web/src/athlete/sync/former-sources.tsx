import { Button } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import { api } from "../../api/api.ts";
import { useAll } from "../../api/queries.ts";
import { Confirm } from "../../ui/dialog.tsx";
import { Note, Panel, Row, Rows } from "../../ui/layout.tsx";
import { useAthlete } from "../athlete-page.tsx";

/** For whoever kept a provider's workouts on leaving it, and later wants them gone. */
export function FormerSources(): ReactNode {
  const { t } = useTranslation("athlete");
  const { params } = useAthlete();
  const { data: sources } = useAll("GET /v1/athletes/{id}/former-sources", { params });
  const [erasing, setErasing] = useState<{ provider: string; providerLabel: string }>();
  if (!sources?.length) return null;
  return (
    <Panel title={t("former.title")}>
      <Rows>
        {sources.map((source) => (
          <Row
            key={source.provider}
            title={source.providerLabel}
            actions={
              <Button variant="subtle" color="red" onClick={() => setErasing(source)}>
                {t("data.eraseButton")}
              </Button>
            }
          >
            <Note>{t("former.kept", { count: source.workouts })}</Note>
          </Row>
        ))}
      </Rows>
      {erasing && (
        <Confirm
          title={t("former.eraseTitle", { provider: erasing.providerLabel })}
          action={t("data.eraseAction")}
          onConfirm={() =>
            api.call("DELETE /v1/athletes/{id}/sources/{provider}", {
              params: { ...params, provider: erasing.provider },
            })
          }
          onClose={() => setErasing(undefined)}
        >
          {t("former.eraseWarning", { provider: erasing.providerLabel })}
        </Confirm>
      )}
    </Panel>
  );
}
