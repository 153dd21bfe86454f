import { z } from "zod";
import { jsonValues } from "./json.ts";
import type { Reader } from "./reader.ts";
import { figure, optional, summaryOf, text } from "./summary.ts";

/** The local start, the offset and the sport. The folders' names follow the account's language. */
const SESSION_NAME = /(?:^|\/)\d{4}-\d\d-\d\dT\d\d_\d\d[_\d.]*(?:Z|([+-])(\d\d)_(\d\d))_[^/]+\.json$/;

/** Google Fit keeps nights and journeys as sessions too. */
const NO_EXERCISE = /^(sleep|still|in_vehicle|tilting|unknown|meditation|guided_breathing)/;

const Session = z.object({
  ...{ fitnessActivity: z.string(), startTime: z.string(), endTime: text, duration: text },
  ...{ name: text, description: text },
  aggregate: optional(z.array(z.object({ metricName: text, floatValue: figure, intValue: figure }))),
});

export const googleFit: Reader = {
  names: SESSION_NAME,
  async *read(member, { read }) {
    for await (const value of jsonValues(read(member), "$")) {
      const session = Session.safeParse(value).data;
      if (!session || NO_EXERCISE.test(session.fitnessActivity)) continue;
      const total = (name: string): number | undefined => {
        const metric = session.aggregate?.find(({ metricName }) => metricName === `com.google.${name}`);
        return metric?.floatValue ?? metric?.intValue;
      };
      const [, sign = "+", hours = 0, minutes = 0] = SESSION_NAME.exec(member.name) ?? [];
      const startTime = Date.parse(session.startTime);
      const summary = summaryOf({
        ...{ name: session.name, description: session.description, sport: session.fitnessActivity, startTime },
        utcOffsetS: Number(`${sign}1`) * (Number(hours) * 3600 + Number(minutes) * 60),
        elapsedS: (Date.parse(session.endTime ?? "") - startTime) / 1000,
        activeS: Number.parseFloat(session.duration ?? ""),
        distanceM: total("distance.delta"),
        calories: total("calories.expended"),
        avgHr: total("heart_rate.summary"),
      });
      yield { id: `google-fit-${startTime}-${summary.sport}`, summary };
    }
  },
};
