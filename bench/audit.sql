-- A log with neither an index nor a foreign key on its user.
create table audit(id bigint primary key, user_id bigint not null, line text not null);
insert into audit select g, 1+g%20000, md5(g::text) from generate_series(1,10000000) g;
