import { type ComponentProps, lazy, type ReactNode, Suspense } from "react";
import { Loading } from "../ui/states.tsx";

const Field = lazy(() => import("./workout-field.tsx"));

/** The reader and the builder are fetched only when an editor opens. */
export function WorkoutField(props: ComponentProps<typeof Field>): ReactNode {
  return (
    <Suspense fallback={<Loading />}>
      <Field {...props} />
    </Suspense>
  );
}
