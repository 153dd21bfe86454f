import { z } from "zod";
import type { KnowingDeps } from "../connections/unknown-days.ts";

export const NotifySettings = z.object({
  allowPrivateAddresses: z.stringbool("must be true or false").default(false),
  pushContact: z
    .string()
    .refine((text) => /^(mailto:\S+@|https:\/\/)\S+$/.test(text) && URL.canParse(text), {
      error: "must be a mailto: or https: address at which push services can reach you, such as mailto:ops@example.com",
    })
    .optional(),
});

export type NotifyDeps = KnowingDeps & { settings: z.infer<typeof NotifySettings> & { publicUrl: string } };
