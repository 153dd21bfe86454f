import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { api } from "../api/api.ts";
import { useSession } from "../api/session.ts";
import { useForm } from "../ui/form.tsx";
import { Doorway } from "./doorway.tsx";
import { LinkPage, type Offer } from "./link-page.tsx";
import { Accept, enterNewAccountAt, NEW_ACCOUNT } from "./new-account.tsx";

export default function InvitePage(): ReactNode {
  return <LinkPage kind="invite">{(offer) => <Invite {...offer} />}</LinkPage>;
}

function Invite({ token, roles }: Offer): ReactNode {
  const { t } = useTranslation("account");
  const me = useSession();
  const form = useForm(
    NEW_ACCOUNT,
    (account) =>
      me
        ? api.call("POST /v1/me/invite", { body: { token } })
        : api.call("POST /v1/invite", { body: { ...account, token } }),
    () => enterNewAccountAt("/"),
  );
  return (
    <Doorway title={t("invite.title")} lead={roles.map((role) => t(`invite.${role}`)).join(" ")}>
      <Accept form={form} submit={t("invite.submit")} />
    </Doorway>
  );
}
