import { z } from "zod";
import type { WorkoutNotice } from "../vocabulary/notice.ts";
import { createClient, type Diagnosis, sameOriginAs } from "./client.ts";
import { HostRefused, ProviderError } from "./errors.ts";
import { fileHostsOf, isPrivateInTransit } from "./file-hosts.ts";
import { withoutFile } from "./late-file.ts";
import type { Fetched, Provider } from "./provider.ts";
import type { Session } from "./session.ts";
import type { ProviderContext, Settings } from "./settings.ts";
import type { HttpReply } from "./transport.ts";

interface FileHosting {
  label: string;
  /** Beside the API's own origin, and those that the operator adds. */
  hosts: string[];
  /** Reads a 429. */
  diagnose(reply: HttpReply): Diagnosis | undefined;
  /** The workout as the API has it now, with new links. Null if the API does not know it. */
  lookUp(session: Session, notice: WorkoutNotice): Promise<WorkoutNotice | null>;
}

/** One link, one for each leg, or none while any is missing. */
const linked = z.object({ links: z.array(z.string()) }).catch({ links: [] });

/** No token was sent, so a refusal is about the link: it has expired, or its file is not there yet. */
const DEAD_LINK = [400, 401, 403, 404, 410];

/**
 * For a provider whose notices carry public `links` in their `detail`. They are fetched with no token and outside the
 * call budget, and the API is asked only when one is missing or dead.
 */
export function fetchByLinks(
  settings: Settings,
  context: ProviderContext,
  hosting: FileHosting,
): Pick<Provider, "fetch" | "isFileHost"> {
  const { label, hosts, diagnose, lookUp } = hosting;
  const isApi = sameOriginAs(settings.apiUrl);
  const isFileHost = fileHostsOf(settings, hosts);
  const client = createClient(context, {
    label,
    anonymous: true,
    allows: (url) => isApi(url) || (isPrivateInTransit(url) && isFileHost(url.host)),
    diagnose: (reply) => (reply.status === 429 ? diagnose(reply) : undefined),
  });

  async function download({ meter }: Session, notice: WorkoutNotice | null): Promise<Buffer[]> {
    const files: Buffer[] = [];
    for (const url of new Set(linked.parse(notice?.detail).links)) {
      const headers = { accept: "*/*" };
      const { status, body } = await client({ what: "the FIT file", url, headers, download: true, expect: DEAD_LINK });
      if (DEAD_LINK.includes(status)) return [];
      meter?.afterPublicDownload?.();
      // Legs that all lead to the whole workout's file must not count it several times.
      if (!files.some((file) => file.equals(body))) files.push(body);
    }
    return files;
  }

  const fetchFiles: Provider["fetch"] = async (session, notice, attempt) => {
    const announced = await download(session, notice);
    if (announced.length > 0) return { found: "file", originals: announced, summary: notice.summary };

    const current = await lookUp(session, notice);
    const summary = current?.summary ?? notice.summary;
    const originals = await download(session, current);
    return originals.length > 0
      ? { found: "file", originals, summary }
      : withoutFile(label, notice, attempt, async () => summary);
  };

  /** The later looks for a missing file bring it in, once the operator has allowed its host. */
  function withoutHost({ host, message }: HostRefused, { summary }: WorkoutNotice): Fetched {
    const advice = isFileHost(host)
      ? "The link is not https, or it holds a password."
      : `If the host is ${label}'s, add it to ${settings.nameOf("FILE_HOSTS")} and restart.`;
    context.report?.({
      code: isFileHost(host) ? "refusedLink" : "refusedHost",
      about: host,
      message: `${message} ${advice}`,
    });
    if (!summary) throw new ProviderError({ kind: "transient" }, `${message} ${advice}`);
    const why = `${label} keeps this workout's file where this installation may not fetch it, so only its totals are shown.`;
    return { found: "summary", summary, why };
  }

  return {
    isFileHost,
    fetch: (session, notice, attempt) =>
      fetchFiles(session, notice, attempt).catch((error: unknown) => {
        if (error instanceof HostRefused) return withoutHost(error, notice);
        throw error;
      }),
  };
}
