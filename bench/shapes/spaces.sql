-- Account 1 is the only owner of 10,000 teams, each with one more member.
create table users(id bigint primary key, email text unique not null);
create table teams(id bigint primary key);
create table members(id bigint primary key, team_id bigint not null references teams, user_id bigint not null references users, role text not null);
insert into users select g, 'u'||g||'@example.com' from generate_series(1, 5000) g;
insert into teams select generate_series(1, 10000);
insert into members select g, g, 1, 'owner' from generate_series(1, 10000) g;
insert into members select 10000 + g, g, 2 + g % 4999, 'member' from generate_series(1, 10000) g;
create index on members(team_id); create index on members(user_id);
