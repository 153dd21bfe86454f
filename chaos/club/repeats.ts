import type { Random } from "../../src/simulator/random.ts";
import type { Truth } from "../model/facts.ts";
import type { Api } from "../observer.ts";

/** The API of a caller who loses one reply in five, and so sends that write again. */
export function repeating(api: Api, random: Random, repeats: Truth["repeats"]): Api {
  return async (method, path, body) => {
    if (method === "GET" || method === "DELETE" || random.below(5) > 0) return api(method, path, body);
    const key = method === "POST" ? random.text(20) : undefined;
    const first = await api(method, path, body, key);
    const again = await api(method, path, body, key);
    repeats.push({ method, path, first, again });
    return again;
  };
}
