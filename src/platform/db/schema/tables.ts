import type { AccountTables } from "./accounts.ts";
import type { AthleteTables } from "./athletes.ts";
import type { CalendarTables } from "./calendar.ts";
import type { CheckInTables } from "./check-ins.ts";
import type { ConnectionTables } from "./connections.ts";
import type { EventTables } from "./events.ts";
import type { ImportTables } from "./imports.ts";
import type { InstallationTables } from "./installation.ts";
import type { JobTables } from "./jobs.ts";
import type { MailTables } from "./mail.ts";
import type { NotifyTables } from "./notify.ts";
import type { PlanTables } from "./plans.ts";
import type { ProgrammeTables } from "./programmes.ts";
import type { RecoveryTables } from "./recovery.ts";
import type { RequestTables } from "./requests.ts";
import type { SeasonTables } from "./season.ts";
import type { SyncTables } from "./sync.ts";

/**
 * Both engines hold the same values: instants are milliseconds in a `bigint`, dates are `YYYY-MM-DD`, flags are 0
 * or 1, and JSON is text. Whatever names an athlete references them with `on delete cascade`, for erasure.
 */
export type Tables = InstallationTables &
  AthleteTables &
  JobTables &
  EventTables &
  AccountTables &
  ConnectionTables &
  CalendarTables &
  PlanTables &
  RecoveryTables &
  ProgrammeTables &
  CheckInTables &
  RequestTables &
  SeasonTables &
  SyncTables &
  ImportTables &
  MailTables &
  NotifyTables;
