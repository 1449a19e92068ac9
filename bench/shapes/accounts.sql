-- With psql -v count=N: that many accounts, each with a session.
create table users(id bigint primary key, email text unique not null, is_active boolean not null default true);
create table sessions(id bigint primary key, user_id bigint not null references users);
insert into users select g, 'u'||g||'@example.com' from generate_series(1, :count) g;
insert into sessions select g, g from generate_series(1, :count) g;
create index on sessions(user_id);
