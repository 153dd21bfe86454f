import { Button, Group } from "@mantine/core";
import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { useAthlete } from "../athlete/athlete-page.tsx";
import { Note, Panel } from "../ui/layout.tsx";
import { Loaded } from "../ui/states.tsx";
import { useRecoveryDays } from "./days.ts";
import { RecoveryLine } from "./line.tsx";

export default function RecoveryToday(): ReactNode {
  const { t } = useTranslation("recovery");
  const { own, today, pathTo } = useAthlete();
  const days = useRecoveryDays(7);
  return (
    <Panel title={t("title")} actions={<Link to={pathTo("recovery")}>{t("week.details")}</Link>}>
      <Loaded query={days}>
        {({ items }) => {
          const day = items.at(-1);
          if (!day) return null;
          const checkIn = items.findLast((one) => one.checkIn)?.checkIn ?? null;
          const isEmpty = !(day.sleepS || day.hrv.weekMs || day.resting.weekBpm || day.checkIn || checkIn?.pain);
          return (
            <Group justify="space-between" gap="sm">
              {isEmpty ? (
                <Note>{t("week.nothingToday")}</Note>
              ) : (
                <RecoveryLine of={{ ...day, checkIn }} today={today} />
              )}
              {own && !day.checkIn && (
                <Button component={Link} to="/check-in">
                  {t("checkIn.question")}
                </Button>
              )}
            </Group>
          );
        }}
      </Loaded>
    </Panel>
  );
}
