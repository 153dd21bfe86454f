import type { ColumnName } from "../samples.ts";
import { type Definition, type Field, typeThatFits } from "./definition.ts";
import { type AddOn, type Message, RECORD, SESSION } from "./profile.ts";

const SEMICIRCLES_PER_DEGREE = 2 ** 31 / 180;
const POWER = 7;
const TOTAL_DISTANCE = 9;
const METRES_IN = new Map(Object.entries({ km: 1000, mi: 1609.344, yd: 0.9144, yds: 0.9144, yards: 0.9144 }));

const RECORD_FIELDS = new Map<number, { name: ColumnName; scale: number; shift?: number; enhanced?: true }>([
  [0, { name: "latitude", scale: SEMICIRCLES_PER_DEGREE }],
  [1, { name: "longitude", scale: SEMICIRCLES_PER_DEGREE }],
  [2, { name: "altitudeM", scale: 5, shift: 500 }],
  [3, { name: "heartRate", scale: 1 }],
  [4, { name: "cadence", scale: 1 }],
  [5, { name: "distanceM", scale: 100 }],
  [6, { name: "speedMps", scale: 1000 }],
  [POWER, { name: "powerW", scale: 1 }],
  [13, { name: "temperatureC", scale: 1 }],
  [73, { name: "speedMps", scale: 1000, enhanced: true }],
  [78, { name: "altitudeM", scale: 5, shift: 500, enhanced: true }],
]);

/** What apps say of their own fields, by `developerKey`. */
export type Descriptions = Map<number, Message<"fieldDescription">>;

/** One field's way from a record into its column. */
export interface Route extends AddOn {
  shift: number;
  name: ColumnName;
}

export function routesOf(definition: Definition, descriptions: Descriptions): Route[] {
  return [...nativeRoutes(definition), ...addOnRoutes(definition, descriptions)];
}

function nativeRoutes(definition: Definition): Route[] {
  const plain: Route[] = [];
  const enhanced: Route[] = [];
  for (const { number, offset, type } of definition.fields) {
    const known = RECORD_FIELDS.get(number);
    if (!known) continue;
    const route = { offset, type, scale: known.scale, shift: known.shift ?? 0, name: known.name };
    (known.enhanced ? enhanced : plain).push(route);
  }
  // An enhanced field comes last, so it wins where both are valid.
  return [...plain, ...enhanced];
}

export function developerKey(app: number, field: number): number {
  return app * 256 + field;
}

function addOnRoutes(definition: Definition, descriptions: Descriptions): Route[] {
  const routeOf = (field: Field): Route[] => {
    const description = descriptions.get(developerKey(field.type, field.number));
    if (description?.baseType === undefined || !describesPower(description)) return [];
    const type = typeThatFits(description.baseType, field.size);
    const scale = description.scale || 1;
    return [{ offset: field.offset, type, scale, shift: description.offset ?? 0, name: "addOnPowerW" }];
  };
  // Reversed so that the first of two apps wins.
  return definition.developerFields.flatMap(routeOf).reverse();
}

/** A swimming app on a watch that counts no lengths writes the session's distance in a field of its own. */
export function addOnDistance(definition: Definition, descriptions: Descriptions): AddOn | undefined {
  if (definition.message !== SESSION) return undefined;
  return definition.developerFields.flatMap(({ type: app, number, offset, size }) => {
    const {
      baseType,
      text = "",
      units = "",
      scale,
      nativeMessage = SESSION,
      nativeField,
    } = descriptions.get(developerKey(app, number)) ?? {};
    const isDistance =
      (nativeMessage === SESSION && nativeField === TOTAL_DISTANCE) || /^(total|swim)?[ _]?distance$/i.test(text);
    if (baseType === undefined || !isDistance) return [];
    return {
      offset,
      type: typeThatFits(baseType, size),
      scale: (scale || 1) / (METRES_IN.get(units.toLowerCase()) ?? 1),
    };
  })[0];
}

/** Stryd also writes "Form Power" and "Air Power", which are parts of the whole. */
function describesPower({ text = "", nativeMessage = RECORD, nativeField }: Message<"fieldDescription">): boolean {
  return (nativeMessage === RECORD && nativeField === POWER) || /^(rp|run|running|stryd)?[ _]?power$/i.test(text);
}
