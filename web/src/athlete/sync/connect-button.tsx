import { Button, Stack } from "@mantine/core";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { api } from "../../api/api.ts";
import { useAction, useAll, useApi } from "../../api/queries.ts";
import { useFormat } from "../../format/use-format.ts";
import { CopyField } from "../../ui/copy-field.tsx";
import { Dialog } from "../../ui/dialog.tsx";
import { Note } from "../../ui/layout.tsx";
import { toastError } from "../../ui/toast.tsx";
import { useAthlete } from "../athlete-page.tsx";
import { KeyButton } from "./key-button.tsx";

const WEEK_S = 604_800;

interface ConnectButtonProps {
  provider: string;
  purpose?: "history";
  variant?: "filled" | "light" | "default";
  children: string;
}

/** Connects in the provider's own way. A connection that was made by a key is mended with one. */
export function ConnectButton(props: ConnectButtonProps): ReactNode {
  const { params } = useAthlete();
  const offer = useApi("GET /v1/providers").data?.items.find(({ name }) => name === props.provider);
  const held = useAll("GET /v1/athletes/{id}/connections", { params }).data ?? [];
  const byKey = held.some(({ provider, byKey }) => provider === props.provider && byKey);
  if (!offer?.keyUrl || (offer.connectsBy.includes("consent") && !byKey)) return <ConsentButton {...props} />;
  return <KeyButton {...props} offer={offer} />;
}

/** Takes the athlete to the provider. Only they can consent there, so a coach gets a link to pass on. */
function ConsentButton({ provider, purpose, variant, children }: ConnectButtonProps): ReactNode {
  const { t } = useTranslation("athlete");
  const format = useFormat();
  const { params, own } = useAthlete();
  const body = own ? { provider, purpose, returnUrl: "/connections" } : { provider, purpose, expiresInS: WEEK_S };
  const link = useAction(() => api.call("POST /v1/athletes/{id}/connect-links", { params, body }), {
    onDone: ({ url }) => own && location.assign(url),
    onError: toastError,
  });
  return (
    <>
      <Button variant={variant} loading={link.isPending} onClick={() => link.mutate()}>
        {children}
      </Button>
      {!own && link.data && (
        <Dialog title={children} onClose={link.reset}>
          <Stack gap="xs">
            <CopyField label={t("watch.link")} value={link.data.url} />
            <Note>{t("watch.linkNote", { date: format.moment(link.data.expiresAt) })}</Note>
          </Stack>
        </Dialog>
      )}
    </>
  );
}
