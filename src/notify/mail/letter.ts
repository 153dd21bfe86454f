import { escapeHtml } from "../../vocabulary/text.ts";
import type { Language } from "../figures.ts";
import type { MailKind } from "./settings.ts";
import { WORDS } from "./words.ts";

export interface Entry {
  title: string;
  url: string;
  lines: string[];
}

/** What a mail says. Every string is plain text, whoever wrote it. */
export interface Letter {
  to: { email: string; language: Language; personId?: string };
  subject: string;
  lead?: string;
  sections?: { heading?: string; entries: Entry[] }[];
  action: { label: string; url: string };
  notes?: string[];
}

/** Mail programs cut a long message short, and the way to stop it with the rest. */
const MOST_ENTRIES = 40;

/** For the programs that read a style sheet. The others keep the light colours, which are inline. */
const DARK = `@media (prefers-color-scheme:dark){body{background:#101614!important}
.card{background:#19211e!important;color:#e7ece9!important}.quiet{color:#a3b0aa!important}
.link{color:#62cfa9!important}.entry{border-color:#2b3632!important}}`;

interface Part {
  text: string;
  html: string;
}

function element(tag: string, attributes: string, text: string): Part {
  return { text, html: `<${tag} ${attributes}>${escapeHtml(text).replaceAll("\n", "<br>")}</${tag}>` };
}

function link(label: string, url: string, attributes = 'class="link" style="color:#14654e"'): Part {
  return { text: `${label}: ${url}`, html: `<a href="${escapeHtml(url)}" ${attributes}>${escapeHtml(label)}</a>` };
}

function block(attributes: string, parts: Part[], between = "\n"): Part {
  return {
    text: parts.map(({ text }) => text).join(between),
    html: `<div ${attributes}>${parts.map(({ html }) => html).join("\n")}</div>`,
  };
}

function quiet(text: string): Part {
  return element("p", 'class="quiet" style="margin:12px 0 0;font-size:14px;color:#56635d"', text);
}

function entry({ title, url, lines }: Entry): Part {
  const head = link(title, url, 'class="link" style="color:#14654e;font-weight:600;text-decoration:none"');
  const style = 'class="entry" style="padding:10px 0;border-top:1px solid #e3e7e4"';
  return block(style, [head, ...lines.map((line) => element("div", "", line))]);
}

/** The same words as text and as HTML, with no image and nothing else that is fetched. */
export function render(letter: Letter, stop: { kind: MailKind; url: string } | null): Part {
  const { to, subject, lead, sections = [], action, notes = [] } = letter;
  const words = WORDS[to.language];
  const button =
    'style="display:inline-block;padding:11px 20px;border-radius:8px;background:#17755a;color:#fff;font-weight:600;text-decoration:none"';
  const parts = [
    element("h1", 'style="margin:0 0 12px;font-size:22px;line-height:1.25"', subject),
    lead ? element("p", 'style="margin:0"', lead) : [],
    ...sections.map(({ heading, entries }) => {
      if (entries.length === 0) return [];
      const more = entries.length - MOST_ENTRIES;
      return [
        heading ? element("h2", 'style="margin:22px 0 6px;font-size:16px"', heading) : [],
        entries.slice(0, MOST_ENTRIES).map(entry),
        more > 0 ? quiet(words.more(more)) : [],
      ].flat();
    }),
    block('style="margin:20px 0"', [link(action.label, action.url, button)]),
    notes.map(quiet),
    stop ? block('style="margin-top:12px;font-size:14px"', [link(words.stop[stop.kind], stop.url)]) : [],
  ].flat();
  const card =
    'class="card" style="max-width:540px;margin:0 auto;padding:24px;border-radius:12px;background:#fff;color:#17211d;font:16px/1.5 system-ui,sans-serif;overflow-wrap:anywhere"';
  const { text, html } = block(card, parts, "\n\n");
  return {
    text: `${text}\n`,
    html: `<!doctype html><html lang="${to.language}"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width,initial-scale=1"><meta name="color-scheme" content="light dark">
<title>${escapeHtml(subject)}</title><style>${DARK}</style></head>
<body style="margin:0;padding:16px 12px;background:#f3f4f1">${html}</body></html>`,
  };
}
