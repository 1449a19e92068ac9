-- Account 1 has 100,000 of the 200,000 rows in 200 hash partitions.
create table users(id bigint primary key, email text unique not null);
insert into users select g, 'u'||g||'@example.com' from generate_series(1, 1000) g;
create table events(id bigint primary key, user_id bigint not null references users, payload text) partition by hash (id);
select format('create table events_%s partition of events for values with (modulus 200, remainder %s)', p, p)
from generate_series(0, 199) p \gexec
insert into events select g, case when g % 2 = 0 then 1 else 2 + g % 999 end, md5(g::text) from generate_series(1, 200000) g;
create index on events(user_id);
