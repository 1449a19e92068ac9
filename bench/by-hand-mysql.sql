-- by-hand.sql for the large account, with the joins that MySQL plans better than subqueries.
begin;
delete from likes where user_id = 1;
delete l from likes l join comments c on c.id = l.comment_id where c.user_id = 1;
delete from comments where user_id = 1;
delete l from likes l join comments c on c.id = l.comment_id join posts p on p.id = c.post_id where p.user_id = 1;
delete c from comments c join posts p on p.id = c.post_id where p.user_id = 1;
delete from posts where user_id = 1;
delete from events where user_id = 1;
update tasks set assignee_id = null where assignee_id = 1;
delete from users where id = 1;
commit;
