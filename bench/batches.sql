-- Bare SQL with the shape of Oblivio's work, inside the server: transactions of about 5,000 rows that
-- lock each parent before they delete its children. Nothing is counted, refused or recorded.
-- Run it with psql -v first=1 -v last=1 for the large account, and 2 and 2001 for the backlog.
select set_config('bench.first', :'first', false), set_config('bench.last', :'last', false);
set jit = off;
set enable_seqscan = off;
do $$
declare
  first bigint := current_setting('bench.first');
  last bigint := current_setting('bench.last');
  accounts bigint[]; own bigint[]; locked bigint[]; below bigint[];
begin
  if first = last then
    own := array(select id from posts where user_id = first order by id);
    for at in 1..cardinality(own) by 700 loop
      locked := array(select id from posts where id = any(own[at:at + 699]) and (user_id = first) is true for update);
      below := array(select id from comments where post_id = any(locked) for update);
      delete from likes where comment_id = any(below);
      delete from comments where id = any(below);
      delete from posts where id = any(locked);
      commit;
    end loop;
    own := array(select id from events where user_id = first order by id);
    for at in 1..cardinality(own) by 5000 loop
      delete from events where id = any(own[at:at + 4999]) and (user_id = first) is true;
      commit;
    end loop;
  end if;
  for at in first..last by 50 loop
    accounts := array(select id from users where id between at and least(at + 49, last) for update);
    locked := array(select id from posts where user_id = any(accounts) for update);
    below := array(select id from comments where user_id = any(accounts) for update)
      || array(select id from comments where post_id = any(locked) for update);
    delete from likes where user_id = any(accounts);
    delete from likes where comment_id = any(below);
    delete from comments where id = any(below);
    delete from posts where id = any(locked);
    delete from events where user_id = any(accounts);
    update tasks set assignee_id = null where assignee_id = any(accounts);
    delete from users where id = any(accounts);
    commit;
  end loop;
end $$;
