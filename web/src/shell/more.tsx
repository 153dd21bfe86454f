import { Drawer } from "@mantine/core";
import { useMounted } from "@mantine/hooks";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";

interface Props {
  open: boolean;
  onClose(): void;
  children: ReactNode;
}

export default function More({ open, onClose, children }: Props): ReactNode {
  const { t } = useTranslation();
  // A drawer that starts open neither slides in nor notes where to return the focus.
  const mounted = useMounted();
  return (
    <Drawer
      opened={open && mounted}
      onClose={onClose}
      position="right"
      size={290}
      title={t("shell.more")}
      closeButtonProps={{ "aria-label": t("action.close") }}
    >
      {children}
    </Drawer>
  );
}
