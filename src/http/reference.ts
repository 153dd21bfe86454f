interface Schema {
  $ref?: string;
  type?: string | string[];
  format?: string;
  description?: string;
  default?: unknown;
  enum?: unknown[];
  const?: unknown;
  items?: Schema;
  anyOf?: Schema[];
  oneOf?: Schema[];
  allOf?: Schema[];
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  required?: string[];
}

type Content = { content?: Record<string, { schema?: Schema }> };

interface Operation {
  operationId: string;
  summary: string;
  description: string;
  tags: string[];
  parameters?: { name: string; in: string; required?: boolean; description?: string; schema: Schema }[];
  requestBody?: Content;
  responses: Record<string, Content>;
}

/** As much of OpenAPI as the page shows. */
export interface ApiDocument {
  info: { description: string };
  tags: { name: string }[];
  paths: Record<string, Record<string, Operation>>;
  webhooks: Record<string, { post: Pick<Operation, "operationId" | "summary"> & { requestBody: Content } }>;
  components: { schemas: Record<string, Schema> };
}

export const REFERENCE_STYLE = `
:root { color-scheme: light dark; --line: #8884; --soft: light-dark(#555, #aaa); --link: light-dark(#0b6b5d, #6fd6c3) }
body { font: 16px/1.5 system-ui, sans-serif; max-width: 62rem; margin: 0 auto; padding: 1rem 1rem 4rem }
a { color: var(--link) } nav { display: flex; flex-wrap: wrap; gap: .25rem 1rem } h2 { margin-top: 2.5rem }
code { font: .875em ui-monospace, monospace; overflow-wrap: anywhere } small, summary span { color: var(--soft) }
details { border-top: 1px solid var(--line); padding: .5rem 0 } details > :not(summary) { margin-left: 1rem }
summary { cursor: pointer } summary b { display: inline-block; width: 4.5em; color: var(--link) }
summary span { margin-left: .75rem } h3 { font-size: 1rem; margin: 1.25rem 0 .25rem }
ul { list-style: none; margin: .25rem 0; padding-left: 1rem; border-left: 2px solid var(--line) }
li > code:first-child { font-weight: 700 }`;

function text(value: unknown): string {
  return String(value).replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

function prose(value = ""): string {
  return text(value).replace(/`([^`]+)`/g, "<code>$1</code>");
}

function partsOf(schema: Schema): Schema[] | undefined {
  return schema.anyOf ?? schema.oneOf ?? schema.allOf;
}

function typeOf(schema: Schema): string {
  const name = schema.$ref?.split("/").at(-1);
  if (name) return `<a href="#schema-${text(name)}">${text(name)}</a>`;
  const values = schema.enum ?? ("const" in schema ? [schema.const] : undefined);
  if (values) return values.map((value) => `<code>${text(JSON.stringify(value))}</code>`).join(" or ");
  if (schema.items) return `list of ${typeOf(schema.items)}`;
  if (typeof schema.additionalProperties === "object") return `map of ${typeOf(schema.additionalProperties)}`;
  const parts = partsOf(schema)?.map(typeOf) ?? [schema.format ?? schema.type ?? "anything"].flat().map(text);
  return [...new Set(parts)].join(schema.allOf ? " and " : " or ");
}

function field(name: string, schema: Schema, required: boolean): string {
  const byDefault = schema.default === undefined ? "" : `, ${text(JSON.stringify(schema.default))} by default`;
  const facts = `${typeOf(schema)}${required ? "" : ", optional"}${byDefault}`;
  return `<li><code>${text(name)}</code> <small>${facts}</small> ${prose(schema.description)}${fieldsOf(schema)}</li>`;
}

function fieldsOf(schema: Schema): string {
  const { properties, items, required = [] } = schema;
  if (!properties) return (items ? [items] : (partsOf(schema) ?? [])).map(fieldsOf).join("");
  const fields = Object.entries(properties).map(([name, inner]) => field(name, inner, required.includes(name)));
  return `<ul>${fields.join("")}</ul>`;
}

function bodyOf(title: string, { content = {} }: Content): string {
  const [mediaType = "no body", { schema = {} } = {}] = Object.entries(content)[0] ?? [];
  const kind =
    mediaType === "application/json" ? typeOf(schema) : text(mediaType) + (schema.$ref ? ` of ${typeOf(schema)}` : "");
  return `<h3>${text(title)} <small>${kind}</small></h3>${fieldsOf(schema)}`;
}

function operationOf(method: string, path: string, operation: Operation): string {
  const query = (operation.parameters ?? [])
    .filter((parameter) => parameter.in === "query")
    .map(({ name, schema, description, required = false }) => field(name, { description, ...schema }, required));
  const replies = Object.entries(operation.responses).filter(([status]) => status < "400");
  return `<details id="${text(operation.operationId)}">
<summary><code><b>${method.toUpperCase()}</b>${text(path)}</code> <span>${prose(operation.summary)}</span></summary>
<p>${prose(operation.description)}</p>
${query.length > 0 ? `<h3>Query</h3><ul>${query.join("")}</ul>` : ""}
${operation.requestBody ? bodyOf("Body", operation.requestBody) : ""}
${replies.map(([status, reply]) => bodyOf(`Reply ${status}`, reply)).join("")}
</details>`;
}

/** One page with no script, which needs nothing from any other address. */
export function referencePage({ info, tags, paths, webhooks, components }: ApiDocument): string {
  const operations = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ method, path, operation })),
  );
  const sections = tags.map(({ name }) => ({
    name,
    entries: operations
      .filter(({ operation }) => operation.tags.includes(name))
      .map(({ method, path, operation }) => operationOf(method, path, operation)),
  }));
  const schemas = Object.entries(components.schemas)
    .sort(([a], [b]) => a.localeCompare(b, "en"))
    .map(([name, schema]) => {
      const heading = `<h3 id="schema-${text(name)}">${text(name)} <small>${typeOf(schema)}</small></h3>`;
      return heading + prose(schema.description) + fieldsOf(schema);
    });
  const sent = Object.entries(webhooks).map(
    ([type, { post }]) => `<details id="${text(post.operationId)}">
<summary><code>${text(type)}</code> <span>${prose(post.summary)}</span></summary>${bodyOf("Body", post.requestBody)}
</details>`,
  );
  sections.push({ name: "Webhooks", entries: sent }, { name: "Schemas", entries: schemas });

  return `<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>Lapwing API</title><style>${REFERENCE_STYLE}</style>
<main><h1>Lapwing API</h1>
<p>${prose(info.description)} This page is made from <a href="/openapi.json">openapi.json</a>.</p>
<nav>${sections.map(({ name }) => `<a href="#${text(name)}">${text(name)}</a>`).join("")}</nav>
${sections.map(({ name, entries }) => `<h2 id="${text(name)}">${text(name)}</h2>${entries.join("\n")}`).join("\n")}
</main></html>`;
}
