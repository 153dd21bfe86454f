import { z } from "zod";
import type { ConnectionDeps } from "../connections/deps.ts";
import { MailSettings } from "./mail/settings.ts";

export const NotifySettings = z.object({
  allowPrivateAddresses: z.stringbool("must be true or false").default(false),
  pushContact: z
    .string()
    .refine((text) => /^(mailto:\S+@|https:\/\/)\S+$/.test(text) && URL.canParse(text), {
      error: "must be a mailto: or https: address at which push services can reach you, such as mailto:ops@example.com",
    })
    .optional(),
  ...MailSettings.shape,
});

export type NotifyDeps = ConnectionDeps & { settings: z.infer<typeof NotifySettings> & { publicUrl: string } };
