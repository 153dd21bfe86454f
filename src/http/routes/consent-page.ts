import { HISTORY_DAYS } from "../../connections/connect.ts";
import { labelOf } from "../../connections/connections.ts";
import type { Choice, Stage } from "../../connections/consent.ts";
import { escapeHtml } from "../../vocabulary/text.ts";
import { WORDS, type Words } from "./consent-words.ts";

export const CONSENT_STYLE = `
:root { color-scheme: light dark; font: 1rem/1.5 system-ui, sans-serif; }
main { max-width: 26rem; margin: 10vh auto; padding: 0 1.25rem; overflow-wrap: anywhere; }
h1 { font-size: 1.5rem; line-height: 1.25; }
section { margin: 1.5rem 0; }
section p { margin: 0.5rem 0; font-size: 0.9rem; }
.warning { border-left: 4px solid #c2410c; padding-left: 0.75rem; }
a { display: block; padding: 0.8rem; border-radius: 0.5rem; background: #0f6b5c; color: #fff; font-weight: 600;
    text-align: center; text-decoration: none; }
a:hover { background: #0b5347; }
a:focus-visible { outline: 3px solid #c2410c; outline-offset: 2px; }`;

type Shown = Exclude<Stage, { is: "leaving" }>;

export function consentPage(stage: Shown, language: keyof typeof WORDS): string {
  const { title, body } = contentOf(stage, WORDS[language]);
  return `<!doctype html>
<html lang="${language}">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="robots" content="noindex">
<title>${escapeHtml(title)} · Lapwing</title>
<style>${CONSENT_STYLE}</style>
</head>
<body><main><h1>${escapeHtml(title)}</h1>
${body.join("\n")}
</main></body>
</html>`;
}

function contentOf(stage: Shown, words: Words): { title: string; body: string[] } {
  if (stage.is === "choosing") {
    const choices = stage.choices.map((choice) => choiceOf(choice, words));
    return { title: words.choose, body: [paragraph(words.forAthlete(stage.athleteName)), ...choices] };
  }
  if (stage.is === "connected") {
    const { label, historyDays } = stage.provider;
    const shortfall = historyDays < HISTORY_DAYS ? [words.importMore] : [];
    const news = stage.purpose ? [words.pastComing] : [words.fromNowOn, words.history(historyDays), ...shortfall];
    const lines = [...news, words.close];
    return { title: words.connected(label), body: lines.map((line) => paragraph(line)) };
  }
  const reason = paragraph(words.failures[stage.reason](labelOf(stage.provider ?? "")));
  return {
    title: words.failed,
    body: stage.retryToken ? [reason, link(`/connect/${stage.retryToken}`, words.retry)] : [reason],
  };
}

function choiceOf({ name, label, historyDays, replaces }: Choice, words: Words): string {
  const query = new URLSearchParams({ provider: name, replacing: replaces.map(({ id }) => id).join(",") });
  const warnings = replaces.map((old) => paragraph((old.erases ? words.erases : words.replaces)(old.label), "warning"));
  const parts = [...warnings, link(`?${query}`, words.connect(label)), paragraph(words.history(historyDays))];
  return `<section>${parts.join("")}</section>`;
}

function paragraph(text: string, style?: "warning"): string {
  return `<p${style ? ` class="${style}"` : ""}>${escapeHtml(text)}</p>`;
}

function link(address: string, text: string): string {
  return `<a href="${escapeHtml(address)}">${escapeHtml(text)}</a>`;
}
