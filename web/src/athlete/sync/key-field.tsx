import { TextInput } from "@mantine/core";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import type { ItemOf } from "../../api/api.ts";
import type { FormState } from "../../ui/form.tsx";
import { Note } from "../../ui/layout.tsx";

export type Offer = ItemOf<"GET /v1/providers">;
export type KeyAccount = ItemOf<"POST /v1/providers/{provider}/accounts">;

/** No password field, which a browser would fill with the reader's own password, or offer to save in its place. */
export function KeyField({ offer, form }: { offer: Offer; form: FormState<{ apiKey: string }> }): ReactNode {
  const { t } = useTranslation("athlete");
  const about = { provider: offer.label };
  return (
    <>
      <TextInput
        label={t("key.label")}
        required
        autoComplete="off"
        autoCapitalize="none"
        spellCheck={false}
        data-autofocus
        {...form.field("apiKey")}
      />
      <p>
        {t("key.where")}{" "}
        <a href={offer.keyUrl ?? ""} target="_blank" rel="noreferrer">
          {t("key.settings", about)}
        </a>
        .
      </p>
      <Note>{t("key.kept", about)}</Note>
    </>
  );
}

/** Names as two services hold them differ in case, accents and spacing. */
export function isSameName(one: string | null, other: string): boolean {
  return new Intl.Collator("en", { sensitivity: "base", ignorePunctuation: true }).compare(one ?? "", other) === 0;
}
