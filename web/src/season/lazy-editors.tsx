import { type ComponentProps, lazy, type ReactNode, Suspense } from "react";

const Race = lazy(() => import("./race-editor.tsx"));
const Mark = lazy(() => import("./mark-editor.tsx"));

export function RaceEditor(props: ComponentProps<typeof Race>): ReactNode {
  return (
    <Suspense>
      <Race {...props} />
    </Suspense>
  );
}

export function MarkEditor(props: ComponentProps<typeof Mark>): ReactNode {
  return (
    <Suspense>
      <Mark {...props} />
    </Suspense>
  );
}
