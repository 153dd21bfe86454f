import { Button, Group } from "@mantine/core";
import { IconFlag, IconMoon } from "@tabler/icons-react";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import type { Opening } from "./entries.ts";
import { MarkEditor, RaceEditor } from "./lazy-editors.tsx";

export function AddForAll(target: Opening): ReactNode {
  const { t } = useTranslation("season");
  const [Editor, open] = useState<typeof RaceEditor | typeof MarkEditor>();
  return (
    <Group gap="xs">
      <Button
        variant="default"
        size="compact-sm"
        leftSection={<IconFlag size={15} />}
        onClick={() => open(() => RaceEditor)}
      >
        {t("race.add")}
      </Button>
      <Button
        variant="default"
        size="compact-sm"
        leftSection={<IconMoon size={15} />}
        onClick={() => open(() => MarkEditor)}
      >
        {t("mark.add")}
      </Button>
      {Editor && <Editor target={target} onClose={() => open(undefined)} />}
    </Group>
  );
}
