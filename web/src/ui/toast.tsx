import { type ReactNode, useEffect, useState } from "react";
import { queryClient } from "../api/api.ts";
import { explain } from "./explain.ts";
import css from "./states.module.css";

const SHOWN_MS = 6000;
const WITH_OFFER_MS = 15_000;

/** A way to take back what happened, and the words on its button. */
interface Offer {
  label: string;
  act(): Promise<unknown>;
}

interface Toast {
  text: string;
  offer?: Offer;
}

let show: ((toast: Toast | null) => void) | undefined;

/** Says that something happened, on screen and to a screen reader. */
export function toast(text: string, offer?: Offer): void {
  show?.({ text, offer });
}

/** The `onError` of an action that has no form in which to show its failure. */
export function toastError(error: unknown): void {
  toast(explain(error));
}

function accept(offer: Offer): void {
  show?.(null);
  offer.act().then(
    () => queryClient.invalidateQueries(),
    (error: unknown) => toast(explain(error), offer),
  );
}

export function Toasts(): ReactNode {
  const [current, setCurrent] = useState<Toast | null>(null);
  const offer = current?.offer;
  useEffect(() => {
    show = setCurrent;
    const timer = current && setTimeout(() => setCurrent(null), current.offer ? WITH_OFFER_MS : SHOWN_MS);
    return () => clearTimeout(timer ?? undefined);
  }, [current]);
  return (
    <div className={css.toasts} aria-live="polite">
      {current && (
        <p>
          <span>{current.text}</span>
          {offer && (
            <button type="button" onClick={() => accept(offer)}>
              {offer.label}
            </button>
          )}
        </p>
      )}
    </div>
  );
}
