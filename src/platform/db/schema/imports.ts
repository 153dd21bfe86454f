export interface ImportTables {
  imports: {
    id: string;
    athleteId: string;
    /** The first file's name. */
    name: string;
    state: "receiving" | "unpacking" | "importing" | "done" | "failed";
    /** JSON: each file that was handed over, and where its bytes lie. Emptied once nothing will read them. */
    uploads: string;
    /** JSON: the place of the last file that has a row, from which unpacking resumes. */
    place: string;
    /** The share that is unpacked, from 0 to 1. */
    unpacked: number;
    /** JSON: how many files have each result. */
    counts: string;
    createdAt: number;
    /** When an event last told of it. */
    announcedAt: number;
    finishedAt: number | null;
  };
  importFiles: {
    importId: string;
    /** From 1, in the order they were found. */
    position: number;
    path: string;
    result: string;
    recordingId: string | null;
    /** A code, and a sentence, for why it was skipped or failed. */
    reason: string | null;
    cause: string | null;
  };
}

export const IMPORT_SCHEMA = `
create table imports (
  id text primary key,
  athlete_id text not null references athletes on delete cascade,
  name text not null,
  state text not null,
  place text not null,
  unpacked double precision not null,
  counts text not null,
  created_at bigint not null,
  announced_at bigint not null,
  finished_at bigint,
  uploads text not null
);
create index imports_of_athlete on imports (athlete_id, id);

create table import_files (
  import_id text not null references imports on delete cascade,
  position integer not null,
  path text not null,
  result text not null,
  recording_id text,
  reason text,
  cause text,
  primary key (import_id, position)
);
create index import_files_queued on import_files (recording_id) where result = 'queued';
`;
