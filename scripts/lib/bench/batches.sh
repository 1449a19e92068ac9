# shellcheck shell=bash
# Prints bare SQL with the shape of Oblivio's work: transactions of about 5,000 rows that lock each
# parent before they delete its children. The keys are known beforehand, and nothing is planned.

# lock_rows QUERY: $for_update is empty for SQLite.
lock_rows() {
  [[ -z ${for_update-FOR UPDATE} ]] || echo "SELECT count(*) FROM ($1 FOR UPDATE) locked;"
}

# delete_comments CONDITION
delete_comments() {
  lock_rows "SELECT id FROM comments WHERE $1"
  echo "DELETE FROM likes WHERE comment_id IN (SELECT id FROM comments WHERE $1); DELETE FROM comments WHERE $1;"
}

# delete_accounts KEYS: in one transaction.
delete_accounts() {
  echo 'BEGIN;'
  lock_rows "SELECT id FROM users WHERE id IN ($1)"
  lock_rows "SELECT id FROM posts WHERE user_id IN ($1)"
  delete_comments "post_id IN (SELECT id FROM posts WHERE user_id IN ($1))"
  delete_comments "user_id IN ($1)"
  printf "DELETE FROM %s WHERE user_id IN ($1);" likes posts events
  echo "UPDATE tasks SET assignee_id = NULL WHERE assignee_id IN ($1); DELETE FROM users WHERE id IN ($1); COMMIT;"
}

# The large account has the posts and the events with even keys, and six rows hang from each post.
large_account_in_batches() {
  local from keys
  for ((from = 2; from <= 200000; from += 1400)); do
    keys=$(seq -s , "$from" 2 $((from + 1398)))
    echo 'BEGIN;'
    lock_rows "SELECT id FROM posts WHERE id IN ($keys) AND user_id + 0 = 1"
    delete_comments "post_id IN ($keys)"
    echo "DELETE FROM posts WHERE id IN ($keys); COMMIT;"
  done
  for ((from = 2; from <= 600000; from += 10000)); do
    echo "DELETE FROM events WHERE id IN ($(seq -s , "$from" 2 $((from + 9998)))) AND user_id + 0 = 1;"
  done
  delete_accounts 1
}

# A small account has about 100 rows.
small_accounts_in_batches() {
  local from
  for ((from = 2; from <= 2001; from += 50)); do
    delete_accounts "$(seq -s , "$from" $((from + 49)))"
  done
}
