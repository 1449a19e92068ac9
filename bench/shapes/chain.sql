-- A comment of account 1 has a chain of 500 replies.
create table users(id bigint primary key, email text unique not null);
create table comments(id bigint primary key, user_id bigint not null references users, parent_id bigint references comments);
insert into users select g, 'u'||g||'@example.com' from generate_series(1, 100) g;
insert into comments select g, case when g = 1 then 1 else 2 + g % 99 end, case when g <> 502 then nullif(g - 1, 0) end from generate_series(1, 5000) g;
create index on comments(user_id); create index on comments(parent_id);
