import { type ComponentProps, lazy, type ReactNode, Suspense } from "react";

const Editor = lazy(async () => ({ default: (await import("./plan-editor.tsx")).PlanEditor }));

/** For an athlete's first screen, which should not wait for a form that few visits open. */
export function PlanEditor(props: ComponentProps<typeof Editor>): ReactNode {
  return (
    <Suspense>
      <Editor {...props} />
    </Suspense>
  );
}
