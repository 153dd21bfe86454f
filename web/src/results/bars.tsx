import type { CSSProperties, ReactNode } from "react";
import { useFormat } from "../format/use-format.ts";
import css from "./bars.module.css";

interface Column {
  key: string;
  /** Under the column. */
  tick: string;
  /** What it shows, for someone who cannot see it. */
  label: string;
  /** Stacked from the bottom. */
  parts: { key: string; colour: string; value: number }[];
  planned?: number;
  earlier?: number;
}

interface BarsProps {
  columns: Column[];
  unit: string;
  low?: boolean;
  chosen: string;
  onChoose(key: string): void;
}

/** A round step that gives at most four lines. */
function stepFor(highest: number): number {
  const power = 10 ** Math.floor(Math.log10(highest / 4));
  return power * ([1, 2, 5].find((times) => 4 * times * power >= highest) ?? 10);
}

/** Each column is a button, so a finger and the keyboard can choose one, which a canvas would not allow. */
export function Bars({ columns, unit, low, chosen, onChoose }: BarsProps): ReactNode {
  const format = useFormat();
  const heights = columns.flatMap(({ parts, planned = 0, earlier = 0 }) => [
    parts.reduce((sum, { value }) => sum + value, 0),
    planned,
    earlier,
  ]);
  const highest = Math.max(1, ...heights);
  const step = stepFor(highest);
  const lines = Array.from({ length: Math.ceil(highest / step) + 1 }, (_, index) => index * step);
  const share = (value: number): string => `${(100 * value) / (lines.at(-1) ?? 1)}%`;
  return (
    <div className={css.bars} data-low={low} data-crowded={columns.length > 6}>
      {lines.map((value) => (
        <div key={value} className={css.line} style={{ bottom: share(value) }} aria-hidden>
          <span>{`${format.number(value, step < 1 ? 1 : 0)}\u00a0${unit}`}</span>
        </div>
      ))}
      {columns.map(({ key, tick, label, parts, planned, earlier }) => (
        <button
          key={key}
          type="button"
          aria-label={label}
          title={label}
          data-tick={tick}
          aria-pressed={key === chosen}
          onClick={() => onChoose(key)}
        >
          {parts.map((part) => (
            <i key={part.key} style={{ height: share(part.value), background: part.colour }} />
          ))}
          {!!planned && <i className={css.planned} style={{ height: share(planned) }} />}
          {!!earlier && <i className={css.earlier} style={{ bottom: share(earlier) }} />}
        </button>
      ))}
    </div>
  );
}

export function Key({
  colour,
  shape,
  children,
}: {
  colour?: string;
  shape?: "planned" | "earlier";
  children: ReactNode;
}): ReactNode {
  return (
    <span className={css.key} data-shape={shape} style={{ "--colour": colour } as CSSProperties}>
      {children}
    </span>
  );
}
