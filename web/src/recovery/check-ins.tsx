import { Group } from "@mantine/core";
import type { ReactNode } from "react";
import { CHECK_IN_ITEMS, type CheckInItem, WORST_ANSWER } from "../../../src/vocabulary/check-in.ts";
import { useAthlete } from "../athlete/athlete-page.tsx";
import { useFormat } from "../format/use-format.ts";
import { Badge } from "../ui/badges.tsx";
import { Note, Panel, Row } from "../ui/layout.tsx";
import { FirstFew } from "../ui/states.tsx";
import type { RecoveryDay } from "./days.ts";
import css from "./recovery.module.css";
import { useWords } from "./words.ts";

const STRIP_DAYS = 28;

/** Item by item against the athlete's own history, then each check-in, latest first. */
export function CheckIns({ days }: { days: RecoveryDay[] }): ReactNode {
  const words = useWords();
  const { t } = words;
  const format = useFormat();
  const { own } = useAthlete();
  const checkIns = days.flatMap(({ checkIn }) => checkIn ?? []).reverse();
  return (
    <Panel title={t("checkIn.history")} note={t(own ? "checkIn.historyNote" : "checkIn.historyNoteTheirs")}>
      {checkIns.length === 0 ? (
        <Note>{t("checkIn.none")}</Note>
      ) : (
        <>
          <div className={css.strips}>
            {CHECK_IN_ITEMS.map((item) => (
              <Strip key={item} item={item} days={days.slice(-STRIP_DAYS)} />
            ))}
          </div>
          <Note>{t("checkIn.key")}</Note>
          <FirstFew of={checkIns} few={4}>
            {({ id, date, pain, ...answers }) => (
              <Row
                key={id}
                title={
                  <Group gap="2px 8px">
                    {format.day(date)}
                    {pain && <Badge tone="bad">{t("pain.badge")}</Badge>}
                  </Group>
                }
              >
                {pain && <p>{[t("pain.at", { where: words.place(pain) }), pain.note ?? []].flat().join(" · ")}</p>}
                <Note>
                  {CHECK_IN_ITEMS.flatMap((item) => {
                    const answer = answers[item];
                    return answer === null ? [] : `${t(`item.${item}`)}: ${words.answer(item, answer).toLowerCase()}`;
                  }).join(" · ")}
                </Note>
              </Row>
            )}
          </FirstFew>
        </>
      )}
    </Panel>
  );
}

function Strip({ item, days }: { item: CheckInItem; days: RecoveryDay[] }): ReactNode {
  const { t, answer } = useWords();
  const format = useFormat();
  const latest = days.findLast(({ checkIn }) => checkIn?.[item])?.checkIn;
  const [given, usual] = [latest?.[item], latest?.usual[item]];
  const [low, high] = [usual?.low, usual?.high].map((end) => end && answer(item, end).toLowerCase());
  const range = low === high ? low : t("checkIn.range", { low, high });
  return (
    <div>
      <Group gap="2px 8px" mih={24}>
        <span>
          {t(`item.${item}`)} <b>{given && answer(item, given)}</b>
        </span>
        {usual && usual.state !== "usual" && (
          <Badge tone={usual.state === "worse" ? "warn" : "good"}>{t(`checkIn.${usual.state}`)}</Badge>
        )}
      </Group>
      <div className={css.strip} role="img" aria-label={t("checkIn.strip", { item: t(`item.${item}`) })}>
        {days.map(({ date, checkIn }) => (
          <span
            key={date}
            title={checkIn?.[item] ? `${format.day(date)}: ${answer(item, checkIn[item])}` : undefined}
            data-state={checkIn?.usual[item]?.state}
            style={{ height: `${(100 * (checkIn?.[item] ?? 0)) / WORST_ANSWER}%` }}
          />
        ))}
      </div>
      {latest && (
        <Note>{`${format.day(latest.date)} · ${usual ? t("checkIn.usually", { range }) : t("checkIn.tooFew")}`}</Note>
      )}
    </div>
  );
}
