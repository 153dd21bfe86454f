import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { useFormat } from "../format/use-format.ts";
import { ShownOnce } from "./shown-once.tsx";

interface LinkShownOnceProps {
  title: string;
  label: string;
  link: { url: string; expiresAt: string };
  onClose(): void;
  children?: ReactNode;
}

export function LinkShownOnce({ link, ...props }: LinkShownOnceProps): ReactNode {
  const { t } = useTranslation("admin");
  const format = useFormat();
  return <ShownOnce {...props} value={link.url} advice={t("linkAdvice", { time: format.moment(link.expiresAt) })} />;
}
