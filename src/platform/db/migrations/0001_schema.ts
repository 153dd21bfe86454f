import type { Migration } from "./migration.ts";

export const schema: Migration = { name: "0001_schema", up: ({ run }) => run(STATEMENTS) };

/**
 * `jobs_in_order` and `job_groups_ready` hold every row: their conditions keep them for queries that name their first
 * column. A plan made while the queue is empty could otherwise pick one to find a later column, by reading all of it.
 */
const STATEMENTS = `
create table installation (
  one integer primary key,
  marker_key text not null,
  secret_check text not null,
  probes bigint not null default 0
);

create table athletes (
  id text primary key,
  name text not null,
  time_zone text not null,
  sex text,
  birth_year integer,
  external_id text unique,
  language text not null,
  created_at bigint not null,
  erasing_since bigint
);

create table thresholds (
  athlete_id text not null references athletes on delete cascade,
  date text not null,
  entered text not null,
  primary key (athlete_id, date)
);

create table injuries (
  id text primary key,
  athlete_id text not null references athletes on delete cascade,
  kind text not null,
  start_date text not null,
  end_date text,
  note text
);
create index injuries_of_athlete on injuries (athlete_id, start_date);

create table jobs (
  id SERIAL_KEY,
  kind text not null,
  lane text not null,
  group_key text not null,
  athlete_id text references athletes on delete cascade,
  subject text,
  payload text not null,
  state text not null,
  attempts integer not null default 0,
  created_at bigint not null,
  queued_at bigint not null,
  due_at bigint,
  parked_on text,
  cause text,
  died_at bigint
);
create index jobs_in_order on jobs (group_key, state, id) where group_key is not null;
create index jobs_due on jobs (due_at) where due_at is not null;
create index jobs_parked on jobs (parked_on) where parked_on is not null;
create index jobs_dead on jobs (id) where died_at is not null;

create table job_groups (
  key text primary key,
  lane text not null,
  athlete_id text references athletes on delete cascade,
  ready_at bigint not null,
  fence text,
  resent_at bigint
);
create index job_groups_ready on job_groups (lane, ready_at) where lane is not null;

create table queue_keys (
  key text primary key,
  expires_at bigint not null
);

create table job_runs (
  id SERIAL_KEY,
  job_id bigint not null,
  lane text not null,
  athlete_id text references athletes on delete cascade,
  subject text not null,
  created_at bigint not null,
  started_at bigint not null,
  ended_at bigint not null,
  outcome text not null,
  note text not null,
  steps text not null
);
create index job_runs_of_athlete on job_runs (athlete_id, job_id);

create table chores (
  name text primary key,
  due_at bigint not null
);

create table counters (
  name text not null,
  label text not null,
  value bigint not null,
  primary key (name, label)
);

create table events (
  position bigint primary key,
  type text not null,
  athlete_id text not null references athletes on delete cascade,
  data text not null,
  created_at bigint not null
);
create index events_of_athlete on events (athlete_id);

create table event_cursors (
  name text primary key,
  position bigint not null
);
insert into event_cursors (name, position) values ('head', 0);

create table people (
  id text primary key,
  name text not null,
  email text not null unique,
  email_verified integer not null default 0,
  image text,
  admin integer not null,
  coach integer not null,
  language text,
  units text,
  created_at text not null,
  updated_at text not null
);

create table credentials (
  id text primary key,
  user_id text not null unique references people on delete cascade,
  account_id text not null,
  provider_id text not null,
  password text not null,
  created_at text not null,
  updated_at text not null
);

create table sessions (
  id text primary key,
  user_id text not null references people on delete cascade,
  token text not null unique,
  ip_address text,
  user_agent text,
  expires_at text not null,
  created_at text not null,
  updated_at text not null
);
create index sessions_of_person on sessions (user_id);

create table profile_owners (
  athlete_id text primary key references athletes on delete cascade,
  person_id text not null unique references people on delete cascade
);

create table coaching (
  athlete_id text not null references athletes on delete cascade,
  coach_id text not null references people on delete cascade,
  since bigint not null,
  consented_at bigint,
  primary key (coach_id, athlete_id)
);
create index coaching_of_athlete on coaching (athlete_id);

create table athlete_groups (
  id text primary key,
  coach_id text references people on delete cascade,
  name text not null
);

create table group_members (
  group_id text not null references athlete_groups on delete cascade,
  athlete_id text not null references athletes on delete cascade,
  primary key (group_id, athlete_id)
);
create index groups_of_athlete on group_members (athlete_id);

create table api_keys (
  id text primary key,
  name text not null,
  hash text not null unique,
  ends_with text not null,
  read_only integer not null,
  created_at bigint not null
);

create table links (
  id text primary key,
  kind text not null,
  slot text not null unique,
  hash text not null unique,
  sealed_token text not null,
  made_by text references people on delete cascade,
  made_with_key text references api_keys on delete cascade,
  person_id text references people on delete cascade,
  athlete_id text references athletes on delete cascade,
  admin integer not null,
  coach integer not null,
  note text,
  expires_at bigint not null
);

create table attempts (
  subject text primary key,
  count integer not null,
  ends_at bigint not null
);

create table connections (
  id text primary key,
  athlete_id text not null references athletes on delete cascade,
  provider text not null,
  provider_user_id text not null,
  slot text not null,
  tokens text not null,
  tokens_id text not null,
  renewed_at bigint not null,
  renewing_until bigint,
  renewal_refused_at bigint,
  connected_at bigint not null,
  trouble text,
  trouble_since bigint,
  trouble_note text,
  checked_at bigint,
  next_check_at bigint not null,
  sync_asked_at bigint,
  history_state text not null,
  history_from bigint not null,
  history_announced integer not null,
  history_unqueued integer not null,
  history_shortfall text,
  unique (athlete_id, slot),
  unique (athlete_id, provider),
  unique (provider_user_id, provider)
);
create index connections_to_check on connections (provider, next_check_at);

create table sync_gaps (
  id text primary key,
  athlete_id text not null references athletes on delete cascade,
  provider text not null,
  began_at bigint not null,
  ended_at bigint,
  lost integer not null
);
create index sync_gaps_of_athlete on sync_gaps (athlete_id, provider);

create table provider_states (
  provider text primary key,
  windows text,
  live_held_until bigint,
  bulk_held_until bigint,
  failure text,
  failure_note text,
  failing_since bigint,
  failed_at bigint,
  subscription_state text,
  subscription_note text,
  subscription_due_at bigint,
  watched_at bigint
);

create table connect_links (
  token_hash text primary key,
  athlete_id text not null references athletes on delete cascade,
  provider text,
  return_url text,
  expires_at bigint not null,
  state_hash text unique,
  trip text
);
create index connect_links_of_athlete on connect_links (athlete_id);

create table recordings (
  id text primary key,
  athlete_id text not null references athletes on delete cascade,
  source text not null,
  item_id text not null,
  activity_id text not null,
  start_time bigint not null,
  end_time bigint not null,
  parts text not null
);
create index recordings_by_time on recordings (athlete_id, end_time, start_time);
create index recordings_of_activity on recordings (activity_id);

create table overrides (
  recording_id text primary key,
  athlete_id text not null references athletes on delete cascade,
  pin text,
  edits text not null
);
create index overrides_by_pin on overrides (athlete_id, pin);

create table activities (
  id text primary key,
  athlete_id text not null references athletes on delete cascade,
  start_time bigint not null,
  local_date text not null,
  sport text not null,
  load double precision,
  run_m double precision,
  hidden integer not null,
  view text not null
);
create index activities_by_time on activities (athlete_id, hidden, start_time, id);
create index activities_latest on activities (hidden, start_time, id);
create index activities_by_day on activities (athlete_id, hidden, local_date, load, run_m);

create table plans (
  id text primary key,
  athlete_id text not null references athletes on delete cascade,
  date text not null,
  sport text not null,
  name text,
  notes text,
  duration_s double precision,
  distance_m double precision,
  load double precision,
  link text
);
create index plans_by_day on plans (athlete_id, date, id);

create table manual_links (
  id text primary key,
  plan_id text not null references plans on delete cascade,
  recording_id text not null,
  linked integer not null,
  unique (plan_id, recording_id)
);
create index manual_links_of_recording on manual_links (recording_id);

create table comments (
  id text primary key,
  athlete_id text not null references athletes on delete cascade,
  author_id text not null,
  person_id text references people on delete cascade,
  author_name text not null,
  text text not null,
  created_at bigint not null
);
create index comments_of_athlete on comments (athlete_id);
create index comments_of_person on comments (person_id);

create table commented_recordings (
  comment_id text not null references comments on delete cascade,
  recording_id text not null,
  primary key (comment_id, recording_id)
);
create index comments_of_recording on commented_recordings (recording_id);

create table registry (
  athlete_id text not null references athletes on delete cascade,
  source text not null,
  item_id text not null,
  summary_revision bigint,
  file_revision bigint,
  deleted_at bigint,
  claim_group text,
  claim_fence text,
  relisted integer,
  primary key (athlete_id, source, item_id)
);

create table held_notices (
  id SERIAL_KEY,
  provider text not null,
  provider_user_id text not null,
  notice text not null,
  received_at bigint not null
);
create index held_notices_of_user on held_notices (provider, provider_user_id);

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

create table push_keys (
  name text primary key,
  public_key text not null,
  private_key text not null
);

create table push_subscriptions (
  id text primary key,
  athlete_id text not null references athletes on delete cascade,
  service text not null,
  subscription text not null,
  created_at bigint not null
);
create index push_subscriptions_of_athlete on push_subscriptions (athlete_id);

create table push_messages (
  id text primary key,
  subscription_id text not null references push_subscriptions on delete cascade,
  line text not null,
  payload text not null,
  failures integer not null,
  created_at bigint not null,
  due_at bigint not null
);
create index push_messages_due on push_messages (line, due_at);
create index push_messages_of_subscription on push_messages (subscription_id);

create table webhook_endpoints (
  id text primary key,
  url text not null,
  description text,
  types text,
  disabled_by text,
  secret text not null,
  old_secret text,
  old_secret_until bigint,
  failing_since bigint,
  created_at bigint not null
);

create table webhook_deliveries (
  id text primary key,
  endpoint_id text not null references webhook_endpoints on delete cascade,
  athlete_id text references athletes on delete cascade,
  type text not null,
  bulk integer not null,
  state text not null,
  failures integer not null,
  created_at bigint not null,
  queued_at bigint not null,
  due_at bigint,
  attempts text not null,
  body text not null
);
create index webhook_deliveries_due on webhook_deliveries (endpoint_id, bulk, due_at, id) where due_at is not null;
create index webhook_deliveries_log on webhook_deliveries (endpoint_id, id);
create index webhook_deliveries_by_age on webhook_deliveries (queued_at);
create index webhook_deliveries_of_athlete on webhook_deliveries (athlete_id, id);
`;
