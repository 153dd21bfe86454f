import { Divider } from "@mantine/core";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { Conversation } from "./conversation.tsx";

/** Under a plan's form. */
export function PlanComments({ planId }: { planId: string }): ReactNode {
  const { t } = useTranslation("comments");
  return (
    <section aria-label={t("title")}>
      <Divider label={t("title")} labelPosition="left" mt="lg" mb="xs" />
      <Conversation on="plans" id={planId} />
    </section>
  );
}
