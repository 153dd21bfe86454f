import { useRef } from "react";
import { api } from "../api/api.ts";
import { useAction } from "../api/queries.ts";
import { toastError } from "../ui/toast.tsx";
import { toastChange } from "./bulk/outcome.ts";
import type { Gesture } from "./layout.ts";

export interface Editing {
  /** For a form, which shows its own failure. */
  save(gesture: Gesture): Promise<void>;
  apply(gesture: Gesture): void;
}

/** Each gesture is saved at once, in order, and on the programme as it then stands. */
export function useEditing(id: string): Editing {
  const saving = useRef<Promise<void>>(Promise.resolve());
  const params = { id };

  function save(gesture: Gesture): Promise<void> {
    async function send(): Promise<void> {
      const programme = await api.call("GET /v1/programmes/{id}", { params });
      const body = { ...gesture(programme), revision: programme.revision };
      toastChange((await api.call("PATCH /v1/programmes/{id}", { params, body })).change);
    }
    saving.current = saving.current.then(send, send);
    return saving.current;
  }
  return { save, apply: useAction(save, { onError: toastError }).mutate };
}
