import type { Bus } from "../bus/bus.ts";
import type { Lane } from "./lanes.ts";
import type { Queue } from "./queue.ts";

export function laneTopic(lane: Lane): string {
  return `jobs_${lane}`;
}

/** Workers claim straight from the job tables, so all there is to send is a wake-up. */
export function tableQueue(bus: Bus): Queue {
  return {
    dispatch(tx, messages) {
      for (const lane of new Set(messages.map((message) => message.lane))) {
        tx.afterCommit(() => bus.publish(laneTopic(lane)));
      }
    },
  };
}
