import { Anchor, Stack, Table } from "@mantine/core";
import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { api, type ReplyOf } from "../api/api.ts";
import { useApi } from "../api/queries.ts";
import type { Format } from "../format/format.ts";
import { useFormat } from "../format/use-format.ts";
import { Columns, Figure, Figures, Meter, Note, Page, Panel, Row, Rows } from "../ui/layout.tsx";
import { Loaded } from "../ui/states.tsx";
import { Held } from "./held.tsx";
import { OwnTroubles, Reprocessing } from "./own-troubles.tsx";
import { Providers } from "./providers.tsx";
import { WATCHING } from "./watching.ts";

type Status = ReplyOf<"GET /v1/status">;

const GATES = ["queue", "registry", "matching"] as const;

function delay(ms: number | null | undefined, format: Format): string {
  if (ms === null || ms === undefined) return format.number(null);
  if (ms < 1000) return `${format.number(ms)}\u00a0ms`;
  return ms < 60_000 ? `${format.number(ms / 1000, 1)}\u00a0s` : format.duration(ms / 1000);
}

export default function StatusPage(): ReactNode {
  const { t } = useTranslation("admin");
  const status = useApi("GET /v1/status", {}, WATCHING);
  const metrics = (
    <Anchor href={api.url("GET /v1/metrics")} size="sm" underline="always">
      {t("status.metrics")}
    </Anchor>
  );
  return (
    <Page title={t("status.title")} actions={metrics}>
      <Loaded query={status}>
        {(read) => (
          <>
            {read.held && <Held {...read.held} />}
            <OwnTroubles {...read} />
            <Headline {...read} />
            <Reprocessing {...read} />
            <Providers counts={read.counts} />
            <Columns>
              <Stack gap="var(--gap)">
                <Queue {...read} />
                <Duplicates {...read} />
              </Stack>
              <Stack gap="var(--gap)">
                <Latency {...read} />
                <Ignored {...read} />
              </Stack>
            </Columns>
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Headline({ lanes, latency, counts }: Status): ReactNode {
  const { t } = useTranslation("admin");
  const format = useFormat();
  const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
  const whole = latency.find(({ stop }) => stop === "total");
  const oldest = lanes.find(({ lane }) => lane === "live")?.oldestQueuedS;
  const dead = sum(lanes.map((lane) => lane.dead));
  const counted = (what: string): string =>
    format.number(sum(counts.filter(({ name }) => name === what).map(({ value }) => value)));
  return (
    <Panel>
      <Figures>
        <Figure
          label={t("stop.total")}
          value={delay(whole?.medianMs, format)}
          note={t("status.slowest", { time: delay(whole?.p99Ms, format) })}
        />
        <Figure
          label={t("status.queued")}
          value={format.number(sum(lanes.map((lane) => lane.queued)))}
          note={oldest ? t("status.oldestLive", { time: format.duration(oldest) }) : t("status.noneWaiting")}
        />
        <Figure
          label={t("status.duplicates")}
          value={counted("duplicates")}
          note={t("status.ofNotices", { notices: counted("notices") })}
        />
        <Figure
          label={t("dead.title")}
          value={format.number(dead)}
          note={dead > 0 ? <Link to="/admin/dead-letters">{t("status.review")}</Link> : t("dead.none")}
        />
      </Figures>
    </Panel>
  );
}

function Heads({ of: [first, ...numeric] }: { of: string[] }): ReactNode {
  return (
    <Table.Thead>
      <Table.Tr>
        <Table.Th>{first}</Table.Th>
        {numeric.map((head) => (
          <Table.Th key={head} ta="right">
            {head}
          </Table.Th>
        ))}
      </Table.Tr>
    </Table.Thead>
  );
}

function Queue({ lanes }: Status): ReactNode {
  const { t } = useTranslation("admin");
  const format = useFormat();
  return (
    <Panel title={t("queue.title")} note={t("queue.note")}>
      <Table horizontalSpacing={0} verticalSpacing="sm">
        <Heads of={[t("queue.lane"), t("status.queued"), t("queue.oldest"), t("queue.parked")]} />
        <Table.Tbody>
          {lanes.map(({ lane, queued, oldestQueuedS, parked }) => (
            <Table.Tr key={lane}>
              <Table.Th scope="row" fw={550} w="36%">
                {t(`queue.${lane}`)}
              </Table.Th>
              <Table.Td ta="right">{format.number(queued)}</Table.Td>
              <Table.Td ta="right">{format.duration(oldestQueuedS)}</Table.Td>
              <Table.Td ta="right">{format.number(parked)}</Table.Td>
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
    </Panel>
  );
}

function Latency({ latency }: Status): ReactNode {
  const { t } = useTranslation("admin");
  const format = useFormat();
  const whole = latency.find(({ stop }) => stop === "total");
  return (
    <Panel
      title={t("latency.title")}
      note={whole?.samples ? t("latency.note", { count: whole.samples }) : t("latency.none")}
    >
      <Table horizontalSpacing={0} verticalSpacing="sm">
        <Heads of={[t("latency.stop"), t("latency.median"), t("latency.p99")]} />
        <Table.Tbody>
          {latency.map(({ stop, medianMs, p99Ms }) => (
            <Table.Tr key={stop} fw={stop === "total" ? 650 : undefined}>
              <Table.Th scope="row" fw={stop === "total" ? 650 : 550} w="52%">
                <Stack gap={5}>
                  {t(`stop.${stop}`)}
                  {stop !== "total" && <Meter share={(medianMs ?? 0) / (whole?.medianMs || 1)} />}
                </Stack>
              </Table.Th>
              <Table.Td ta="right">{delay(medianMs, format)}</Table.Td>
              <Table.Td ta="right">{delay(p99Ms, format)}</Table.Td>
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
    </Panel>
  );
}

function Duplicates({ counts }: Status): ReactNode {
  const { t } = useTranslation("admin");
  const format = useFormat();
  const at = (gate: string): number =>
    counts.find(({ name, label }) => name === "duplicates" && label === gate)?.value ?? 0;
  return (
    <Panel title={t("gate.title")}>
      <Rows>
        {GATES.map((gate) => (
          <Row key={gate} title={t(`gate.${gate}`)} actions={<b>{format.number(at(gate))}</b>}>
            <Note>{t(`gate.${gate}Note`)}</Note>
          </Row>
        ))}
      </Rows>
    </Panel>
  );
}

function Ignored({ counts }: Status): ReactNode {
  const { t } = useTranslation("admin");
  const format = useFormat();
  const ignored = counts.filter(({ name }) => name === "ignored");
  if (ignored.length === 0) return null;
  return (
    <Panel title={t("ignored.title")} note={t("ignored.note")}>
      <Rows>
        {ignored.map(({ label, value }) => (
          <Row key={label} title={<code>{label}</code>} actions={<b>{format.number(value)}</b>} />
        ))}
      </Rows>
    </Panel>
  );
}
