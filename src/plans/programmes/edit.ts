import { athletesSeenBy, type Viewer } from "../../accounts/access.ts";
import type { Platform } from "../../platform/platform.ts";
import { lockSeen, type Operation } from "../bulk/proposal.ts";
import { languageOf } from "../library/library.ts";
import { planRefusal } from "../refusals.ts";
import { changedContents } from "./contents.ts";
import { enrolmentsIn, keyOfEnrolment } from "./enrolments.ts";
import { followProgramme } from "./follow.ts";
import { lockProgramme, revisionOf } from "./programmes.ts";
import type { ProgrammeInput } from "./view.ts";

/** Changes a programme, and the plans of everyone who has it. */
export function editProgramme(
  deps: Platform,
  viewer: Viewer,
  programmeId: string,
  { revision, ...changes }: Partial<ProgrammeInput> & { revision?: string | undefined },
): Operation {
  return {
    action: "editProgramme",
    async propose(tx) {
      const was = await lockProgramme(tx, viewer, programmeId);
      const became = changedContents(was, changes, { newId: deps.newId, language: await languageOf(tx, viewer) });
      if (revisionOf(became) === revisionOf(was)) return { athletes: [], steps: [] };
      if (revision && revision !== revisionOf(was)) throw planRefusal("programmeChanged");

      const athletes = await lockSeen(deps, tx, athletesSeenBy(tx, viewer), await enrolmentsIn(tx, programmeId));
      // Read again under the athletes' locks, since a shift changes them.
      const enrolments = await enrolmentsIn(tx, programmeId);
      const programmeEdit = { was, became, enrolmentKeys: enrolments.map(keyOfEnrolment) };
      const steps = await followProgramme(deps, tx, athletes, enrolments, programmeEdit);
      return { athletes, steps, programmeId, programmeEdit, dateField: "plans" };
    },
  };
}
