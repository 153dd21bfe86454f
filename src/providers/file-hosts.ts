import type { Settings } from "./settings.ts";

const HOST = /^(\*\.(?=.+\.))?[\w-]+(\.[\w-]+)*(:\d{1,5})?$/;
const LOOPBACK = ["localhost", "127.0.0.1"];

/** The hosts that a provider is known to use, and those that the operator adds. `*.example.com` is its subdomains. */
export function fileHostsOf(settings: Settings, known: string[]): (host: string) => boolean {
  const entries =
    settings
      .optional("FILE_HOSTS")
      ?.toLowerCase()
      .match(/[^\s,]+/g) ?? [];
  // A host is often pasted as the address that it was seen in.
  const added = entries.map((entry) => entry.replace(/^https?:\/\//, "").replace(/(:443)?(\/.*)?$/, ""));
  if (!added.every((host) => HOST.test(host))) {
    settings.report(
      "FILE_HOSTS",
      "must be hosts with commas between them, such as a.example.com,*.example.net. Correct it",
    );
  }
  const names = [...known, ...added];
  return (host) => names.some((name) => (name.startsWith("*.") ? host.endsWith(name.slice(1)) : host === name));
}

/** A simulator has no certificate. */
export function isPrivateInTransit({ protocol, hostname }: URL): boolean {
  return protocol === "https:" || (protocol === "http:" && LOOPBACK.includes(hostname));
}
