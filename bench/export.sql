-- The baseline of the export: the same rows from one snapshot, with COPY.
begin isolation level repeatable read read only;
copy (select * from users where id = 1) to stdout;
copy (select * from posts where user_id = 1) to stdout;
copy (select * from comments where user_id = 1) to stdout;
copy (select * from likes where user_id = 1) to stdout;
copy (select * from events where user_id = 1) to stdout;
commit;
