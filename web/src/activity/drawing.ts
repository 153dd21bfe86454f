import type UPlot from "uplot";

// What `LinkedCharts` is given to draw.

export interface Line {
  label: string;
  /** A token of theme.css. */
  colour: string;
  values: (number | null)[];
  /** `dotted` is a line with a point at each value, and `scatter` the points alone. */
  shape?: "area" | "bars" | "dotted" | "scatter";
  show(value: number): string;
  /** Its reading while nothing is pointed at. */
  summary?: string;
}

/** A range of values that was asked for, over a stretch of the x axis. */
export interface Band {
  from: number;
  to: number;
  low: number;
  high: number;
}

/** A range that moves along the x axis, and is drawn behind the lines. */
export interface Ribbon {
  label: string;
  ranges: ([low: number, high: number] | null)[];
  show(low: number, high: number): string;
}

export interface Track {
  ribbon?: Ribbon;
  bands?: Band[];
  height: number;
  lines: Line[];
  axis?: UPlot.Axis;
  scale?: UPlot.Scale;
}

/** Memoize it: the charts are redrawn when it changes identity. */
export interface Drawing {
  xs: number[];
  xAxis: UPlot.Axis;
  showX(x: number): string;
  tracks: Track[];
  /** The index that is read out while nothing is pointed at. What follows it is a projection, and is dashed. */
  now?: number;
}
