import { z } from "zod";

export function reason<Code extends string, Params extends z.ZodRawShape>(
  code: Code,
  params: Params,
): z.ZodObject<{ code: z.ZodLiteral<Code>; params: z.ZodObject<Params>; text: z.ZodString }> {
  return z.object({ code: z.literal(code), params: z.object(params), text: z.string() });
}
