import { Button } from "@mantine/core";
import { IconBooks } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import type { Picking } from "./placing.ts";

interface LibraryToggleProps {
  open: boolean;
  picking: Picking;
  onChange(open: boolean): void;
}

/** Shows or hides the library, and puts down any workout that was picked from it. */
export function LibraryToggle({ open, picking, onChange }: LibraryToggleProps): ReactNode {
  const { t } = useTranslation("steps");
  return (
    <Button
      variant="default"
      leftSection={<IconBooks size={17} />}
      aria-expanded={open}
      onClick={() => {
        onChange(!open);
        picking.pick(null);
      }}
    >
      {t("library.title")}
    </Button>
  );
}
