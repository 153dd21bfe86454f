import { setupLink } from "../accounts/links.ts";
import type { AppDeps } from "../app/app.ts";

/** What `serve` tells the operator once it listens. */
export async function startupMessage(deps: AppDeps): Promise<string> {
  const { publicUrl, databaseUrl, dataDir } = deps.settings;
  const running = `Lapwing is running at ${publicUrl}${databaseUrl ? "" : `\nIts data is in ${dataDir}`}`;
  const link = await setupLink(deps);
  return link ? `${running}\n\nOpen this link to create the first account. It works once.\n\n  ${link.url}\n` : running;
}
