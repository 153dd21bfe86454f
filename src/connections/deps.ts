import { z } from "zod";
import type { Platform } from "../platform/platform.ts";
import type { Provider } from "../providers/provider.ts";
import type { Surprises } from "../providers/surprises.ts";

const RETURN_FAULT = "must be addresses with commas between them, such as https://app.example.com/done,myapp://done";

export const ConnectionSettings = z.object({
  severalSources: z.stringbool("must be true or false").default(false),
  connectReturnUrls: z
    .string()
    .transform((text) => text.split(/[\s,]+/).filter(Boolean))
    .refine((urls) => urls.every((url) => /^[a-z][\w+.-]*:\/[^*]*$/i.test(url) && URL.canParse(url)), RETURN_FAULT)
    .default([]),
});

export type ConnectionDeps = Platform & {
  /** Those that are on, by name. */
  providers: ReadonlyMap<string, Provider>;
  surprises: Surprises;
  settings: z.infer<typeof ConnectionSettings> & { publicUrl: string };
};
