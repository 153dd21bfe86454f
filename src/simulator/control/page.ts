import { FAULT_KINDS } from "../core/faults.ts";
import { SLEEP_KINDS } from "../core/night.ts";
import { type Html, html, page } from "../core/page.ts";
import type { SimProvider } from "../core/provider.ts";
import type { SimReply } from "../core/wire.ts";
import { PROVIDER_NAMES } from "../providers.ts";
import type { Simulator } from "../simulator.ts";

const SPORTS = ["run", "ride", "swim", "walk", "strength", "triathlon"];

export function controlPage(simulator: Simulator): SimReply {
  const settings = Object.entries(simulator.settings()).map(([name, value]) => `${name}=${value}`);
  return page(
    200,
    "Provider simulator",
    html`<details><summary>Settings for Lapwing</summary><pre>${settings.join("\n")}</pre></details>
${PROVIDER_NAMES.map((name) => section(simulator.provider(name)))}`,
  );
}

function section(provider: SimProvider): Html {
  const { name } = provider;
  const options = (values: readonly string[]): Html[] => values.map((value) => html`<option>${value}</option>`);
  const people = provider
    .users()
    .slice(-200)
    .map(
      (user) =>
        html`<option value="${user.providerUserId}">${user.name}${user.connected ? "" : " (not connected)"}</option>`,
    );
  const keys = provider
    .users()
    .slice(-200)
    .flatMap((user) => (user.apiKey ? html`<p>${user.name}'s API key: <code>${user.apiKey}</code></p>` : []));
  const sleeping = html`<form method="post" action="/control/${name}/nights">
<label>User <select name="providerUserId" required>${people}</select></label>
<label>Sleep <select name="kind">${options(SLEEP_KINDS)}</select></label>
<button>Wake up</button></form>`;
  const faults = provider.faults().map(({ kind }) => kind);
  const last = provider.deliveries().at(-1);
  const lastWebhook = last ? last.status || "no reply. Is Lapwing running?" : "none sent";
  return html`<section id="${name}"><h2>${name.charAt(0).toUpperCase()}${name.slice(1)}</h2>
<p>Users: ${provider.users().length} · Calls: ${provider.calls.count()} · Faults: ${faults.join(", ") || "none"} ·
Last webhook: ${lastWebhook}</p>${keys}
<form method="post" action="/control/${name}/workouts">
<label>User <select name="providerUserId" required>${people}</select></label>
<label>Sport <select name="sport">${options(SPORTS)}</select></label>
<button>Finish a workout</button></form>${provider.hasNights ? sleeping : []}
<form method="post" action="/control/${name}/faults">
<label>Fault <select name="kind">${options(FAULT_KINDS)}</select></label>
<label>Times <input type="number" name="times" min="1" value="1"></label>
<button>Inject</button> <button class="plain" formaction="/control/${name}/clear-faults">Clear</button></form>
<form method="post" action="/control/${name}/users">
<label>Name <input name="name"></label><button class="plain">Add a user</button></form></section>`;
}
