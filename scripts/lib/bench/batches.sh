# shellcheck shell=bash
# The large account's half of bench/batches.sql, for SQLite and MySQL. The keys are known beforehand.

# large_account_in_batches [FOR UPDATE]: prints the statements.
large_account_in_batches() {
  local from keys
  # It has the posts and the events with even keys, and six rows hang from each post.
  for ((from = 2; from <= 200000; from += 1400)); do
    keys=$(seq -s , "$from" 2 $((from + 1398)))
    echo 'BEGIN;'
    [[ -z ${1:-} ]] || echo "SELECT count(*) FROM posts WHERE id IN ($keys) AND user_id + 0 = 1 $1;
      SELECT count(*) FROM comments WHERE post_id IN ($keys) $1;"
    echo "DELETE FROM likes WHERE comment_id IN (SELECT id FROM comments WHERE post_id IN ($keys));
      DELETE FROM comments WHERE post_id IN ($keys); DELETE FROM posts WHERE id IN ($keys); COMMIT;"
  done
  for ((from = 2; from <= 600000; from += 10000)); do
    echo "DELETE FROM events WHERE id IN ($(seq -s , "$from" 2 $((from + 9998)))) AND user_id + 0 = 1;"
  done
  echo 'UPDATE tasks SET assignee_id = NULL WHERE assignee_id = 1; DELETE FROM users WHERE id = 1;'
}
