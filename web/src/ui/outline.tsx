import type { ReactNode } from "react";

/** A route's shape, as a thumbnail. */
export function Outline({ points }: { points: string | null }): ReactNode {
  if (!points) return null;
  return (
    <svg viewBox="-5 -5 110 110" width={40} height={40} style={{ flex: "none" }} aria-hidden>
      <polyline
        points={points}
        fill="none"
        stroke="var(--muted)"
        strokeWidth={4.5}
        strokeLinejoin="round"
        strokeLinecap="round"
      />
    </svg>
  );
}
