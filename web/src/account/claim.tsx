import { Checkbox } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import { api } from "../api/api.ts";
import { useSession } from "../api/session.ts";
import { useForm } from "../ui/form.tsx";
import { Notice } from "../ui/states.tsx";
import { Doorway } from "./doorway.tsx";
import { LinkPage, type Offer } from "./link-page.tsx";
import { Accept, enterNewAccountAt, NEW_ACCOUNT } from "./new-account.tsx";

export default function ClaimPage(): ReactNode {
  return <LinkPage kind="claim">{(offer) => <Claim {...offer} />}</LinkPage>;
}

function Claim({ token, coaches, name }: Offer): ReactNode {
  const { t } = useTranslation("account");
  const me = useSession();
  const [consent, setConsent] = useState(false);
  const coach = coaches.join(", ");
  const form = useForm(
    { ...NEW_ACCOUNT, name: name ?? "" },
    (account) =>
      me
        ? api.call("POST /v1/me/claim", { body: { token, consent } })
        : api.call("POST /v1/claim", { body: { ...account, token, consent } }),
    () => enterNewAccountAt("/"),
  );
  return (
    <Doorway title={t("claim.title")} lead={t("claim.lead", { name: name ?? "" })}>
      <Accept form={form} submit={t("claim.submit")}>
        {coach && (
          <Checkbox
            checked={consent}
            onChange={(event) => setConsent(event.currentTarget.checked)}
            label={t("join.consent", { coach })}
            description={t("join.consentNote")}
          />
        )}
        {coach && !consent && <Notice tone="warn">{t("claim.withoutConsent", { coach })}</Notice>}
      </Accept>
    </Doorway>
  );
}
