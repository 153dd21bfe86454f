import { Menu } from "@mantine/core";
import { IconCalendarPlus, IconFlag, IconMoon, IconPlus } from "@tabler/icons-react";
import { type ReactElement, type ReactNode, Suspense, useState } from "react";
import { useTranslation } from "react-i18next";
import { MarkEditor, RaceEditor } from "../../season/lazy-editors.tsx";
import { PlanEditor } from "../../ui/plan-editor.tsx";
import { ActivityEditor } from "../add-buttons.tsx";
import { useAthlete } from "../athlete-page.tsx";

/** All that can be put on a day. `children` is the button that opens it. */
export function AddMenu({ date, children }: { date: string; children: ReactElement }): ReactNode {
  const { t } = useTranslation(["athlete", "activity", "season", "ui"]);
  const { id, timeZone, today } = useAthlete();
  const [adding, setAdding] = useState<"plan" | "mark" | "race" | "workout">();
  const props = { target: { athleteIds: [id], date }, onClose: () => setAdding(undefined) };
  const choices = [
    ["plan", IconCalendarPlus, t("ui:plan.create")],
    ["mark", IconMoon, t("season:mark.add")],
    ["race", IconFlag, t("season:race.add")],
    ["workout", IconPlus, t("activity:editor.add")],
  ] as const;
  return (
    <>
      <Menu position="bottom-end" shadow="md" withInitialFocusPlaceholder={false}>
        <Menu.Target>{children}</Menu.Target>
        <Menu.Dropdown>
          {choices
            .filter(([what]) => what !== "workout" || date <= today)
            .map(([what, Icon, label]) => (
              <Menu.Item key={what} leftSection={<Icon size={16} />} onClick={() => setAdding(what)}>
                {label}
              </Menu.Item>
            ))}
        </Menu.Dropdown>
      </Menu>
      {adding === "plan" && <PlanEditor {...props} />}
      {adding === "mark" && <MarkEditor {...props} />}
      {adding === "race" && <RaceEditor {...props} />}
      <Suspense>
        {adding === "workout" && <ActivityEditor {...props} target={{ athleteId: id, timeZone, date }} />}
      </Suspense>
    </>
  );
}
