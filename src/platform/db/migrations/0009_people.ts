import type { Migration } from "./migration.ts";

const TWO_WEEKS_MS = 14 * 86_400_000;

// What was said in the last two weeks of talk is unread, unless its reader has written about that athlete since.
const INBOX = `
alter table comments add column plan_id text;
create index comments_of_plan on comments (plan_id);

create table inbox_entries (
  person_id text not null references people on delete cascade,
  comment_id text not null references comments on delete cascade,
  read_at bigint,
  primary key (person_id, comment_id)
);
create index inbox_entries_of_comment on inbox_entries (comment_id);

insert into inbox_entries (person_id, comment_id)
select reader.person_id, said.id
from comments as said
join (select person_id, athlete_id from profile_owners union select coach_id, athlete_id from coaching) as reader
  on reader.athlete_id = said.athlete_id
where said.created_at > (select max(created_at) from comments) - ${TWO_WEEKS_MS}
  and not exists (
    select 1 from comments as reply
    where reply.athlete_id = said.athlete_id and reply.person_id = reader.person_id and reply.id >= said.id);
`;

const PEOPLE = `
create table refreshes (
  person_id text primary key references people on delete cascade,
  count bigint not null
);

update athletes set name = people.name, language = coalesce(people.language, athletes.language)
from profile_owners join people on people.id = profile_owners.person_id
where profile_owners.athlete_id = athletes.id;
`;

const PUSH_SUBSCRIPTIONS = `
  id text primary key,
  athlete_id text references athletes on delete cascade,
  person_id text references people on delete cascade,
  service text not null,
  subscription text not null,
  created_at bigint not null
`;

const PUSH = `
create index push_subscriptions_of_person on push_subscriptions (person_id);
alter table push_messages add column athlete_id text references athletes on delete cascade;
create index push_messages_of_athlete on push_messages (athlete_id);
`;

export const people: Migration = {
  name: "0009_people",
  async up({ run, rebuild }) {
    await run(INBOX);
    await run(PEOPLE);
    await rebuild("push_subscriptions", PUSH_SUBSCRIPTIONS);
    await run(PUSH);
  },
};
