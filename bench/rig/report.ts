export function quantile(values: number[] | undefined, share: number): number {
  return values?.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1] ?? Number.NaN;
}

export function median(values: number[] | undefined): number {
  return quantile(values, 0.5);
}

export function figure(value: number): number {
  return Number(value.toPrecision(3));
}

export function verdict(met: boolean): string {
  return met ? "met" : "MISSED";
}
