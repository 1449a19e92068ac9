-- For pgbench: someone else comments on a post of the large account, if it is still there.
-- The event is what shows afterwards that the transaction was not lost.
\set post 2 * random(1, 100000)
\set someone random(2, 20000)
\set task random(1, 100000)
begin;
insert into comments select nextval('later'), id, :someone, 'late' from posts where id = :post for key share;
insert into events values (nextval('later'), :someone, 'commented');
update tasks set title = title where id = :task;
commit;
