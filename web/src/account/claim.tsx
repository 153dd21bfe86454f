import { Checkbox } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import { api } from "../api/api.ts";
import { useApi } from "../api/queries.ts";
import { useSession } from "../api/session.ts";
import { useForm } from "../ui/form.tsx";
import { Notice } from "../ui/states.tsx";
import { Doorway } from "./doorway.tsx";
import { LinkPage, type Offer } from "./link-page.tsx";
import { Accept, enterNewAccountAt, NEW_ACCOUNT, profileFromBrowser } from "./new-account.tsx";

export default function ClaimPage(): ReactNode {
  return <LinkPage kind="claim">{(offer) => <Claim {...offer} />}</LinkPage>;
}

function Claim({ token, coaches, coachIds, name }: Offer): ReactNode {
  const { t } = useTranslation("account");
  const me = useSession();
  const [consent, setConsent] = useState(false);
  const own = me?.athleteId;
  const sharing = useApi("GET /v1/athletes/{id}/sharing", { params: { id: own ?? "" } }, { enabled: !!own });
  const present = [me?.id, ...(sharing.data?.coaches.map(({ id }) => id) ?? [])];
  // Only those who do not see the athlete already need their consent.
  const coach = coaches.filter((_, index) => !present.includes(coachIds[index])).join(", ");
  const terms = { token, consent, profile: profileFromBrowser() };
  const form = useForm(
    { ...NEW_ACCOUNT, name: name ?? "" },
    (account) =>
      me
        ? api.call("POST /v1/me/claim", { body: { ...terms, merge: !!own } })
        : api.call("POST /v1/claim", { body: { ...account, ...terms } }),
    () => enterNewAccountAt("/"),
  );
  return (
    <Doorway title={t("claim.title")} lead={t("claim.lead", { name: name ?? "" })}>
      <Accept form={form} submit={t(own ? "claim.merge" : "claim.submit")}>
        {me && coachIds.includes(me.id) && <Notice tone="warn">{t("claim.ownAthlete")}</Notice>}
        {own && <Checkbox required label={t("claim.isMe", { name: name ?? "" })} description={t("claim.mergeNote")} />}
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
