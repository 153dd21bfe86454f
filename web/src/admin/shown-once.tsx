import { Button, Stack } from "@mantine/core";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { CopyField } from "../ui/copy-field.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { Notice } from "../ui/states.tsx";

interface ShownOnceProps {
  title: string;
  label: string;
  value: string;
  advice: string;
  onClose(): void;
  children?: ReactNode;
}

/** A secret or a link that the API will not give again. */
export function ShownOnce({ title, label, value, advice, onClose, children }: ShownOnceProps): ReactNode {
  const { t } = useTranslation(["admin", "ui"]);
  return (
    <Dialog title={title} onClose={onClose} precious>
      <Stack>
        <CopyField label={label} value={value} />
        <Notice tone="warn">
          {t("shownOnce")} {advice}
        </Notice>
        {children}
        <Button ml="auto" variant={children ? "default" : undefined} onClick={onClose}>
          {t("ui:action.done")}
        </Button>
      </Stack>
    </Dialog>
  );
}
