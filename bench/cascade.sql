-- Has each foreign key do what the policy says of it.
select format('alter table %s drop constraint %I, add %s on delete %s', conrelid::regclass, conname,
  pg_get_constraintdef(oid), case when conrelid = 'tasks'::regclass then 'set null' else 'cascade' end)
from pg_constraint where contype = 'f' \gexec
