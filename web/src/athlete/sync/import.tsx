import { Button, FileButton, Progress } from "@mantine/core";
import { useWindowEvent } from "@mantine/hooks";
import { IconFileUpload } from "@tabler/icons-react";
import { Link } from "@tanstack/react-router";
import { type ReactNode, useRef, useState } from "react";
import { useTranslation } from "react-i18next";
import { useAction, usePages } from "../../api/queries.ts";
import { useFormat } from "../../format/use-format.ts";
import { explain } from "../../ui/explain.ts";
import { Note, Panel, Row, Rows } from "../../ui/layout.tsx";
import { Loaded, More, Notice } from "../../ui/states.tsx";
import css from "../athlete.module.css";
import { AthletePage, aboutAthlete, useAthlete } from "../athlete-page.tsx";
import { ImportRow } from "./import-row.tsx";
import { droppedFiles, upload } from "./upload.ts";

const BRANDS = [
  ["strava", "Strava"],
  ["garmin", "Garmin"],
  ["polar", "Polar"],
  ["apple", "Apple Health"],
  ["runkeeper", "Runkeeper"],
  ["fitbit", "Fitbit"],
  ["googleFit", "Google Fit"],
  ["others", null],
] as const;

export default aboutAthlete(function Import(): ReactNode {
  const { t } = useTranslation("athlete");
  const { params, own, recovery, pathTo } = useAthlete();
  const imports = usePages("GET /v1/athletes/{id}/imports", { params, query: { limit: 10 } });
  return (
    <AthletePage title={t("import.title")} lead={t("import.lead")} width="narrow">
      <DropZone />
      {own && recovery === "off" && (
        <Note>
          {t("import.nightsOff")} <Link to={pathTo("recovery")}>{t("import.nightsOn")}</Link>.
        </Note>
      )}
      <Panel title={t("import.recent")}>
        <Loaded query={imports} empty={<Note>{t("import.none")}</Note>}>
          {(items) => (
            <Rows>
              {items.map((item) => (
                <ImportRow key={item.id} item={item} />
              ))}
            </Rows>
          )}
        </Loaded>
        <More of={imports} />
      </Panel>
      <Panel title={t("import.brandsTitle")}>
        <Note>{t("import.brandsLead")}</Note>
        <Rows>
          {BRANDS.map(([brand, name]) => (
            <Row key={brand} title={name ?? t("import.otherBrands")}>
              <Note>{t(`import.brands.${brand}`)}</Note>
            </Row>
          ))}
        </Rows>
      </Panel>
      <Panel title={t("import.howTitle")}>
        <ul className={css.points}>
          {(["single", "watch"] as const).map((way) => (
            <li key={way}>{t(`import.how.${way}`)}</li>
          ))}
        </ul>
      </Panel>
    </AthletePage>
  );
});

function DropZone(): ReactNode {
  const { t } = useTranslation(["athlete", "ui"]);
  const format = useFormat();
  const { id } = useAthlete();
  const [over, setOver] = useState(false);
  const [share, setShare] = useState(0);
  const stop = useRef(new AbortController());
  const clearChoice = useRef<() => void>(null);
  const send = useAction(async (files: File[] | Promise<File[]>) => {
    stop.current = new AbortController();
    setShare(0);
    await upload(id, await files, { onProgress: setShare, signal: stop.current.signal });
  });

  // The whole window is the target: a file that just missed the box would replace the page.
  useWindowEvent("dragover", (event) => {
    event.preventDefault();
    setOver(true);
  });
  useWindowEvent("dragleave", () => setOver(false));
  useWindowEvent("drop", (event) => {
    event.preventDefault();
    setOver(false);
    if (event.dataTransfer && !send.isPending) send.mutate(droppedFiles(event.dataTransfer));
  });
  useWindowEvent("beforeunload", (event) => send.isPending && event.preventDefault());

  function choose(files: File[]): void {
    send.mutate(files);
    // Otherwise the same file, chosen again after a failure, would not count as a change.
    clearChoice.current?.();
  }

  return (
    <>
      <div className={css.drop} data-over={over}>
        <IconFileUpload size={36} stroke={1.3} aria-hidden />
        {send.isPending ? (
          <>
            <strong>{t("import.sending", { share: format.percent(share) })}</strong>
            <Progress value={share * 100} w="100%" maw={360} aria-label={t("import.progress")} />
            <Note>{t("import.keepOpen")}</Note>
            <Button variant="default" onClick={() => stop.current.abort()}>
              {t("ui:action.cancel")}
            </Button>
          </>
        ) : (
          <>
            <strong>{t("import.drop")}</strong>
            <Note>{t("import.formats")}</Note>
            <FileButton multiple onChange={choose} resetRef={clearChoice}>
              {(props) => <Button {...props}>{t("import.choose")}</Button>}
            </FileButton>
          </>
        )}
      </div>
      {send.error && send.error.name !== "AbortError" && (
        <Notice tone="bad">
          {explain(send.error)} {t("import.again")}
        </Notice>
      )}
    </>
  );
}
