import { Button, Stack } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import { ZONE_SETS } from "../../../../src/training/zone-sets.ts";
import { Fact, Facts } from "../../activity/facts.tsx";
import { thresholdText } from "../../activity/measures.ts";
import { api } from "../../api/api.ts";
import { useAll, useApi } from "../../api/queries.ts";
import { UNKNOWN } from "../../format/format.ts";
import { useFormat } from "../../format/use-format.ts";
import { Confirm } from "../../ui/dialog.tsx";
import { Columns, Note, Panel, Row, Rows } from "../../ui/layout.tsx";
import { Loaded } from "../../ui/states.tsx";
import { AthletePage, aboutAthlete, useAthlete } from "../athlete-page.tsx";
import { ThresholdEditor } from "./editor.tsx";
import { type Entry, FIELDS } from "./entries.ts";
import { Suggestions } from "./suggestions.tsx";
import { Zones } from "./zones.tsx";

export default aboutAthlete(function Thresholds(): ReactNode {
  const { t } = useTranslation(["athlete", "activity"]);
  const format = useFormat();
  const { params } = useAthlete();
  const inForce = useApi("GET /v1/athletes/{id}/thresholds-in-force", { params });
  const [adding, setAdding] = useState(false);
  return (
    <AthletePage
      title={t("tab.thresholds")}
      lead={t("thresholds.lead")}
      actions={<Button onClick={() => setAdding(true)}>{t("thresholds.enter")}</Button>}
    >
      <Columns>
        <Stack gap="var(--gap)">
          <Panel title={t("thresholds.inForce")}>
            <Loaded query={inForce}>
              {(values) => (
                <Facts>
                  {FIELDS.map((field) => {
                    const used = values[field];
                    // Without its own, a sport goes by the general threshold.
                    if (!used && field.endsWith("ThresholdHr")) return null;
                    const note = used ? t(`activity:thresholdSource.${used.source}`) : t("thresholds.unset");
                    return (
                      <Fact key={field} label={t(`activity:threshold.${field}`)} note={note}>
                        {used ? thresholdText(field, used.value, format) : UNKNOWN}
                      </Fact>
                    );
                  })}
                </Facts>
              )}
            </Loaded>
          </Panel>
          <Entries />
        </Stack>
        <Stack gap="var(--gap)">
          <Suggestions />
          <Zones />
        </Stack>
      </Columns>
      {adding && <ThresholdEditor onClose={() => setAdding(false)} />}
    </AthletePage>
  );
});

function Entries(): ReactNode {
  const { t } = useTranslation(["athlete", "activity", "ui", "steps"]);
  const format = useFormat();
  const { params } = useAthlete();
  const entries = useAll("GET /v1/athletes/{id}/thresholds", { params });
  const [editing, setEditing] = useState<Entry | null>(null);
  const [deleting, setDeleting] = useState<string | null>(null);
  return (
    <Panel title={t("thresholds.history")} note={t("thresholds.historyNote")}>
      <Loaded query={entries} empty={<Note>{t("thresholds.noEntries")}</Note>}>
        {(items) => (
          <Rows>
            {items.toReversed().map((entry) => (
              <Row
                key={entry.date}
                title={format.day(entry.date, "dated")}
                actions={
                  <>
                    <Button variant="default" size="compact-sm" onClick={() => setEditing(entry)}>
                      {t("ui:action.edit")}
                    </Button>
                    <Button variant="subtle" color="red" size="compact-sm" onClick={() => setDeleting(entry.date)}>
                      {t("ui:action.delete")}
                    </Button>
                  </>
                }
              >
                {FIELDS.map((field) => {
                  const value = entry[field];
                  return (
                    value && (
                      <Note
                        key={field}
                      >{`${t(`activity:threshold.${field}`)}: ${thresholdText(field, value, format)}`}</Note>
                    )
                  );
                })}
                {entry.zones && (
                  <Note>
                    {t("steps:zones.changed", {
                      sets: ZONE_SETS.flatMap((set) => (entry.zones?.[set] ? t(`steps:zones.set.${set}`) : [])).join(
                        ", ",
                      ),
                    })}
                  </Note>
                )}
              </Row>
            ))}
          </Rows>
        )}
      </Loaded>
      {editing && <ThresholdEditor entry={editing} onClose={() => setEditing(null)} />}
      {deleting && (
        <Confirm
          title={format.day(deleting, "dated")}
          action={t("ui:action.delete")}
          onConfirm={() =>
            api.call("DELETE /v1/athletes/{id}/thresholds/{date}", { params: { ...params, date: deleting } })
          }
          onClose={() => setDeleting(null)}
        >
          {t("thresholds.deleteNote")}
        </Confirm>
      )}
    </Panel>
  );
}
