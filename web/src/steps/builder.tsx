import { ActionIcon, Button, Group, NativeSelect } from "@mantine/core";
import { IconArrowDown, IconArrowUp, IconPlus, IconRepeat, IconX } from "@tabler/icons-react";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import type { Wording } from "../../../src/training/steps/text/write.ts";
import { STEP_KINDS, STEP_LIMITS, type StepKind } from "../../../src/vocabulary/step-terms.ts";
import type { Step, Steps } from "../../../src/vocabulary/steps.ts";
import { StepFields } from "./step-fields.tsx";
import css from "./steps.module.css";

/** The key lets a step keep its half-typed fields and the focus when it moves. */
type Node = { key: number } & (Step | { kind: "repeat"; count: number; steps: Node[] });

let lastKey = 0;

function keyed(steps: Steps): Node[] {
  return steps.map((node) => ({
    ...(node.kind === "repeat" ? { ...node, steps: keyed(node.steps) } : node),
    key: ++lastKey,
  }));
}

const timed = (kind: StepKind, minutes: number): Step => ({ kind, end: { by: "time", seconds: minutes * 60 } });
const COUNTS = Array.from({ length: STEP_LIMITS.count }, (_, at) => String(at + 1));

export function Builder({
  initial,
  wording,
  onChange,
}: {
  initial: Steps;
  wording: Wording;
  onChange(steps: Steps): void;
}): ReactNode {
  const [nodes, setNodes] = useState(() => keyed(initial));
  function change(changed: Node[]): void {
    setNodes(changed);
    onChange(changed);
  }
  return <Nodes nodes={nodes} place={[]} wording={wording} onChange={change} />;
}

interface NodesProps {
  nodes: Node[];
  /** Of the repeat that holds them, counted from 1 at each level. */
  place: number[];
  wording: Wording;
  onChange(nodes: Node[]): void;
}

function Nodes({ nodes, place, wording, onChange }: NodesProps): ReactNode {
  const { t } = useTranslation("steps");
  const add = (node: Steps[number]): void => onChange([...nodes, ...keyed([node])]);
  return (
    <div className={css.nodes}>
      {nodes.map((node, at) => {
        const replace = (...others: Node[]): void => onChange(nodes.toSpliced(at, 1, ...others));
        const move = (by: number): void => onChange(nodes.toSpliced(at, 1).toSpliced(at + by, 0, node));
        const number = [...place, at + 1].join(".");
        const tools = [
          ["up", IconArrowUp, at === 0, () => move(-1)],
          ["down", IconArrowDown, at === nodes.length - 1, () => move(1)],
          ["remove", IconX, false, () => replace()],
        ] as const;
        const isRepeat = node.kind === "repeat";
        return (
          <fieldset
            key={node.key}
            className={css.node}
            data-repeat={isRepeat || undefined}
            aria-label={t(isRepeat ? "build.repeat" : "build.step", { number })}
          >
            <Group gap={4} wrap="nowrap">
              {isRepeat ? (
                <NativeSelect
                  aria-label={t("build.times")}
                  mr="auto"
                  data={COUNTS.map((value) => ({ value, label: `${value} ×` }))}
                  value={node.count}
                  onChange={(event) => replace({ ...node, count: Number(event.currentTarget.value) })}
                />
              ) : (
                <NativeSelect
                  aria-label={t("build.kind")}
                  mr="auto"
                  data={STEP_KINDS.map((value) => ({ value, label: t(`kind.${value}`) }))}
                  value={node.kind}
                  onChange={(event) => replace({ ...node, kind: event.currentTarget.value as StepKind })}
                />
              )}
              {tools.map(([name, Icon, disabled, act]) => (
                <ActionIcon
                  key={name}
                  variant="subtle"
                  color="gray"
                  size={34}
                  aria-label={t(`build.${name}`)}
                  disabled={disabled}
                  onClick={act}
                >
                  <Icon size={17} />
                </ActionIcon>
              ))}
            </Group>
            {isRepeat ? (
              <Nodes
                nodes={node.steps}
                place={[...place, at + 1]}
                wording={wording}
                onChange={(steps) => (steps.length > 0 ? replace({ ...node, steps }) : replace())}
              />
            ) : (
              <StepFields step={node} wording={wording} onChange={(change) => replace({ ...node, ...change })} />
            )}
          </fieldset>
        );
      })}
      <Group gap={4}>
        <Button variant="subtle" px="xs" leftSection={<IconPlus size={16} />} onClick={() => add(timed("work", 10))}>
          {t("build.addStep")}
        </Button>
        {place.length < STEP_LIMITS.depth && (
          <Button
            variant="subtle"
            px="xs"
            leftSection={<IconRepeat size={16} />}
            onClick={() => add({ kind: "repeat", count: 4, steps: [timed("work", 3), timed("rest", 2)] })}
          >
            {t("build.addRepeat")}
          </Button>
        )}
      </Group>
    </div>
  );
}
