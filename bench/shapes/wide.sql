-- 200 tables point at the accounts. Account 1 has four rows in each of five.
create table users(id bigint primary key, email text unique not null);
insert into users select g, 'u'||g||'@example.com' from generate_series(1, 100) g;
select format('create table t%s(id bigint primary key, user_id bigint not null references users)', t),
       format('create index on t%s(user_id)', t),
       format('insert into t%s select g, %s + g %% 50 from generate_series(1, 200) g', t, case when t % 40 = 0 then 1 else 2 end)
from generate_series(1, 200) t \gexec
