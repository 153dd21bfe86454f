import { Button, Checkbox } from "@mantine/core";
import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { api } from "../api/api.ts";
import { useSession } from "../api/session.ts";
import { useForm } from "../ui/form.tsx";
import { Doorway } from "./doorway.tsx";
import { LinkPage, type Offer } from "./link-page.tsx";
import { Accept, enterNewAccountAt, NEW_ACCOUNT, OtherAccount, profileFromBrowser } from "./new-account.tsx";

export default function JoinPage(): ReactNode {
  return <LinkPage kind="join">{(offer) => <Join {...offer} />}</LinkPage>;
}

function Join({ token, coaches, coachIds }: Offer): ReactNode {
  const { t } = useTranslation(["account", "ui"]);
  const me = useSession();
  const coach = coaches.join(", ");
  // The form cannot be sent until its box is ticked.
  const joining = { token, consent: true, profile: profileFromBrowser() } as const;
  const form = useForm(
    NEW_ACCOUNT,
    (account) =>
      me
        ? api.call("POST /v1/me/join", { body: joining })
        : api.call("POST /v1/join", { body: { ...account, ...joining } }),
    () => enterNewAccountAt("/connections"),
  );
  if (me && coachIds.includes(me.id)) {
    return (
      <Doorway title={t("join.ownTitle")} lead={t("join.own")}>
        <Button component={Link} to="/">
          {t("ui:state.home")}
        </Button>
        <OtherAccount />
      </Doorway>
    );
  }
  return (
    <Doorway title={t("join.title", { coach })} lead={t("join.lead")}>
      <Accept form={form} submit={t("join.submit")}>
        <Checkbox required label={t("join.consent", { coach })} description={t("join.consentNote")} />
      </Accept>
    </Doorway>
  );
}
