import { refusalsOf } from "../platform/refusal.ts";

/** Each is about a provider, by its label. */
export const clash = refusalsOf({
  accountTaken: ["conflict", (label) => `This ${label} account belongs to another athlete. Disconnect it there first.`],
  sourceTaken: ["conflict", (label) => `The athlete already has ${label} connected. Disconnect it first.`],
  stillErasing: [
    "conflict",
    (label) => `The athlete's earlier ${label} data is still being erased. Try again in a minute.`,
  ],
  stillConnected: ["conflict", (label) => `${label} is still connected. Disconnect it, with \`?erase=true\`.`],
});
