import { Button, NativeSelect } from "@mantine/core";
import {
  type Icon,
  IconCopy,
  IconPlugConnected,
  IconPlugConnectedX,
  IconRun,
  IconTargetArrow,
  IconUsersGroup,
} from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { useTranslation } from "react-i18next";
import { queryClient } from "../api/api.ts";
import { useMe } from "../api/session.ts";
import { explain } from "../ui/explain.ts";
import { providerName } from "../ui/provider-name.ts";
import { Loaded, Notice } from "../ui/states.tsx";
import { FollowedRun } from "./followed-run.tsx";
import { WholeLoop } from "./loop.tsx";
import { OwnFiles } from "./own-files.tsx";
import css from "./panel.module.css";
import { SundayPeak } from "./peak.tsx";
import { type Action, act, type DemoState, STATE_KEY, useDemoState } from "./state.ts";

const WATCH_MS = 500;
const ICONS: Record<Action, Icon> = {
  loop: IconTargetArrow,
  run: IconRun,
  repeat: IconCopy,
  break: IconPlugConnectedX,
  mend: IconPlugConnected,
  peak: IconUsersGroup,
};

export default function Controls(): ReactNode {
  const { t } = useTranslation("demo");
  const me = useMe();
  const query = useDemoState(WATCH_MS);
  return (
    <Loaded query={query}>
      {(state) => (
        <>
          {query.error && <Notice tone="warn">{t("gone")}</Notice>}
          <nav className={css.seats} aria-label={t("seats")}>
            {state.seats.map(({ seat, personId }) => (
              <a key={seat} href={`/demo/enter/${seat}`} aria-current={personId === me.id}>
                {t(`seat.${seat}`)}
              </a>
            ))}
          </nav>
          <Experiments state={state} />
          {state.files && <OwnFiles files={state.files} />}
        </>
      )}
    </Loaded>
  );
}

function Experiments({ state: { members, followed, loop, peak } }: { state: DemoState }): ReactNode {
  const { t } = useTranslation("demo");
  const [chosen, setChosen] = useState(followed?.athleteId);
  const member = members.find(({ athleteId }) => athleteId === chosen) ?? members[0];
  // Not every provider takes plans, and the loop should work whoever is chosen.
  const runner = [member, ...members].find((each) => each?.takesPlans && !each.broken);
  const acting = useMutation({
    mutationFn: (action: Action) => act(action, (action === "loop" ? runner : member)?.athleteId ?? ""),
    onSuccess: (state) => queryClient.setQueryData(STATE_KEY, state),
  });

  // On a phone the result lies below the buttons, out of sight.
  const result = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (acting.isSuccess) result.current?.scrollIntoView({ block: "nearest" });
  }, [acting.isSuccess]);

  if (!member) return <Notice>{t("nobody")}</Notice>;
  const provider = providerName(member.provider);
  const down = [...new Set(members.filter(({ broken }) => broken).map((each) => providerName(each.provider)))];
  const actions: Action[] = ["loop", "run", "repeat", member.broken ? "mend" : "break", "peak"];
  const showsPeak = peak && (acting.variables ? acting.variables === "peak" : !followed);
  const showsLoop = loop && (acting.variables ? acting.variables === "loop" : !followed && !peak);
  const looper = members.find(({ athleteId }) => athleteId === loop?.athleteId);
  return (
    <>
      <NativeSelect
        label={t("athlete")}
        value={member.athleteId}
        onChange={({ target }) => setChosen(target.value)}
        data={members.map((each) => ({
          value: each.athleteId,
          label: `${each.name} · ${providerName(each.provider)}`,
        }))}
      />
      <div className={css.actions}>
        {actions.map((action) => {
          const Drawing = ICONS[action];
          return (
            <Button
              key={action === "mend" ? "break" : action}
              variant={action === (member.broken ? "mend" : "loop") ? "filled" : "default"}
              data-wide={action === "loop" || undefined}
              leftSection={<Drawing size={18} aria-hidden />}
              loading={acting.isPending && acting.variables === action}
              disabled={action === "loop" ? !runner : action === "peak" && peak !== null && peak.phase !== "over"}
              onClick={() => acting.mutate(action)}
            >
              {t(`action.${action}`, { provider })}
            </Button>
          );
        })}
      </div>
      {acting.error && <Notice tone="bad">{explain(acting.error)}</Notice>}
      <div ref={result} className={css.result}>
        {down.map((name) => (
          <Notice key={name} tone="warn">
            {t("down", { provider: name })}
          </Notice>
        ))}
        {showsLoop && <WholeLoop loop={loop} name={looper?.name ?? ""} />}
        {showsPeak ? <SundayPeak peak={peak} /> : !showsLoop && followed && <FollowedRun run={followed} />}
        {!showsLoop && !showsPeak && !followed && <p className={css.note}>{t("hint")}</p>}
      </div>
    </>
  );
}
