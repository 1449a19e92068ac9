-- The rows of schema.sql, with other text, in SQL that SQLite and MySQL both read.
create table digits(d bigint);
insert into digits values (0),(1),(2),(3),(4),(5),(6),(7),(8),(9);
create table n(g bigint primary key);
insert into n select 1+a.d+10*b.d+100*c.d+1000*d.d+10000*e.d+100000*f.d as g
  from digits a, digits b, digits c, digits d, digits e, digits f where f.d < 6 order by g;
create table users(id integer primary key, email varchar(80) not null unique, name text not null);
create table posts(id integer primary key, user_id integer not null, body text not null,
  foreign key (user_id) references users (id));
create table comments(id integer primary key, post_id integer not null, user_id integer not null, body text not null,
  foreign key (post_id) references posts (id), foreign key (user_id) references users (id));
create table likes(id integer primary key, comment_id integer not null, user_id integer not null,
  foreign key (comment_id) references comments (id), foreign key (user_id) references users (id));
create table events(id integer primary key, user_id integer not null, payload text not null,
  foreign key (user_id) references users (id));
create table tasks(id integer primary key, assignee_id integer, title text not null,
  foreign key (assignee_id) references users (id));
create index posts_user on posts(user_id);
create index comments_post on comments(post_id);
create index comments_user on comments(user_id);
create index likes_comment on likes(comment_id);
create index likes_user on likes(user_id);
create index events_user on events(user_id);
create index tasks_assignee on tasks(assignee_id);
insert into users select g, replace('u#@example.com','#',g), replace('User #','#',g) from n where g <= 20000;
insert into posts select g, case when g%2=0 then 1 else 2+g*7919%19999 end, replace('the body of the post #','#',g) from n where g <= 200000;
insert into comments select g, 1+(g-1)%200000, case when g%2=0 then 1 else 2+g*104729%19999 end, replace('the body of the comment #','#',g) from n;
insert into likes select g, g, 2+g*1299709%19999 from n;
insert into events select g, case when g%2=0 then 1 else 2+g*31%19999 end, replace('the payload of the event #','#',g) from n;
insert into tasks select g, 1+g%20000, replace('the title of the task #','#',g) from n where g <= 100000;
drop table n;
drop table digits;
