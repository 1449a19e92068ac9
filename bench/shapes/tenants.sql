-- psql -v count=N makes N schemas of three tables. Account 1 has ten rows in the first.
create table users(id bigint primary key, email text unique not null);
insert into users select g, 'u'||g||'@example.com' from generate_series(1, 100) g;
select format('create schema t_%s; set search_path = t_%1$s, public', t),
       'create table notes(id bigint primary key, user_id bigint not null references users, body text)',
       'create table replies(id bigint primary key, note_id bigint not null references notes, body text)',
       'create table contacts(id bigint primary key, email text)',
       'create index on notes(user_id); create index on replies(note_id)',
       format('insert into notes select g, %s + g %% 10, md5(g::text) from generate_series(1, 50) g', least(t, 2)),
       'insert into replies select g, g, md5(g::text) from generate_series(1, 50) g',
       $$insert into contacts select g, 'c'||g||'@example.org' from generate_series(1, 50) g$$,
       format('grant usage on schema t_%s to eraser; grant select, update, delete on all tables in schema t_%1$s to eraser', t)
from generate_series(1, :count) t \gexec
reset search_path;
