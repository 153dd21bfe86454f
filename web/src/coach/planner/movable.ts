import type { ComponentProps, RefObject } from "react";

const NUDGES: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -7, ArrowDown: 7 };

export interface Moving<Item> {
  dragged: RefObject<Item | null>;
  /** A card moved by keyboard is drawn anew in another day, where it takes the focus back. */
  focused: RefObject<string | null>;
  nudge(item: Item, days: number): void;
}

/** Props that let a card on a board be dragged, or moved with Shift and an arrow key. */
export function movable<Item>(
  item: Item & { id: string },
  { dragged, focused, nudge }: Moving<Item>,
): ComponentProps<"button"> {
  return {
    ref(card) {
      if (focused.current === item.id && document.activeElement === document.body) card?.focus();
    },
    onBlur({ relatedTarget }) {
      if (relatedTarget) focused.current = null;
    },
    onKeyDown(event) {
      const days = event.shiftKey && NUDGES[event.key];
      if (!days) return;
      event.preventDefault();
      nudge(item, days);
    },
    draggable: true,
    onDragStart({ dataTransfer }) {
      // Safari starts no drag that carries nothing.
      dataTransfer.setData("application/x-lapwing-plan", item.id);
      dragged.current = item;
    },
    onDragEnd() {
      dragged.current = null;
    },
  };
}
