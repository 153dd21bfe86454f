import type { Migration } from "./migration.ts";

const MAIL = `
create table mail_choices (
  person_id text primary key references people on delete cascade,
  resets integer not null,
  comments integer not null,
  digest integer not null,
  digest_hour integer not null,
  time_zone text,
  language text,
  details text not null
);

create table mail_addresses (
  person_id text primary key references people on delete cascade,
  confirmed integer not null
);

create table mail_stops (address_hash text primary key);

create table mails (
  id text primary key,
  kind text not null,
  person_id text references people on delete cascade,
  link_id text references links on delete cascade on update set null,
  address text,
  language text,
  date text,
  created_at bigint not null,
  ended_at bigint
);
create index mails_of_person on mails (person_id);
create index mails_of_link on mails (link_id);

alter table inbox_entries add column mail_id text;
`;

const FEEDS = `
create table calendar_feeds (
  id text primary key,
  athlete_id text not null references athletes on delete cascade,
  made_by text references people on delete cascade,
  made_with_key text references api_keys on delete cascade,
  hash text not null unique,
  sealed_token text not null,
  language text not null,
  notes integer not null,
  created_at bigint not null
);
create index calendar_feeds_of_athlete on calendar_feeds (athlete_id);
`;

export const mail: Migration = {
  name: "0018_mail",
  async up({ run }) {
    await run(MAIL);
    await run(FEEDS);
  },
};
