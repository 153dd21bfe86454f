import { Button } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Link, useLocation } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { api, problemOf, type ReplyOf } from "../api/api.ts";
import { installation } from "../installation.ts";
import { Loaded, Notice } from "../ui/states.tsx";
import { Doorway } from "./doorway.tsx";

export type Offer = ReplyOf<"POST /v1/links/inspect"> & { token: string };

/** Finds out what the link in the address bar offers before anyone is asked to type. */
export function LinkPage({ kind, children }: { kind: Offer["kind"]; children(offer: Offer): ReactNode }): ReactNode {
  const { t } = useTranslation("account");
  // A link pasted from a message often brings the sentence's punctuation with it.
  const token = useLocation({ select: ({ hash }) => /^[\w-]*/.exec(hash)?.[0] ?? "" });
  const offer = useQuery({
    queryKey: ["link", token],
    queryFn: () => api.call("POST /v1/links/inspect", { body: { token } }),
    // Using the link spends it, and it must not then be reported as spent.
    staleTime: "static",
  });

  if (offer.data?.kind === kind) return children({ ...offer.data, token });
  if (offer.data || problemOf(offer.error)?.code === "linkGone") {
    return (
      <Doorway title={t("link.goneTitle")}>
        <Notice tone="warn">{t(token ? "link.gone" : "link.cutShort")}</Notice>
        {kind === "reset" && installation.mail.includes("resets") ? (
          <Button component={Link} to="/forgot">
            {t("link.mailAnother")}
          </Button>
        ) : (
          <p>{t(`link.renew.${kind}`)}</p>
        )}
        <Button component={Link} to="/" variant="default">
          {t("signIn.title")}
        </Button>
      </Doorway>
    );
  }
  return (
    <Doorway title={t("link.checking")}>
      <Loaded query={offer}>{() => null}</Loaded>
    </Doorway>
  );
}
