# shellcheck shell=bash
# shellcheck disable=SC2317 # `race` calls the methods.
# The benchmarks on Postgres that have data of their own, in bench/shapes. Source postgres.sh first.

: "${work=}" "${binary=}" "${rounds=}"

# on_shape NAME [PSQL ARGUMENT]...
on_shape() {
  schema_file=bench/shapes/$1.sql policy_file=bench/shapes/${policy_name:-base}.toml
  export schema_file policy_file
  on_postgres "${@:2}"
}

# far_away MILLISECONDS: from now on Oblivio reaches the server with this round trip.
far_away() {
  rm -f "$work/port"
  python3 bench/relay.py "$PGPORT" "$1" "$work" &
  relay=$!
  until [[ -s $work/port ]]; do sleep 0.1; done
  DATABASE_URL="postgres://eraser:$PGPASSWORD@127.0.0.1:$(cat "$work/port")/copy"
  export DATABASE_URL
}

# sql_by_hand SQL
sql_by_hand() {
  measure by_hand "${as_eraser[@]:?}" -c "$1"
}

bench_wide() {
  on_shape wide
  more_rules=$(seq -f 't%g.user_id = "delete"' 200)
  export more_rules
  by_hand() { sql_by_hand "$(seq -f 'DELETE FROM t%g WHERE user_id = 1;' 200) DELETE FROM users WHERE id = 1"; }
  oblivio() { : >"$work/trips" && logging erase oblivio 1; }
  far_away 20
  race "21 rows behind 200 foreign keys; only Oblivio's server is 20 ms away" by_hand oblivio
  kill "$relay"
  echo "  round trips of oblivio: $(wc -c <"$work/trips")"
  longest_write
}

bench_chain() {
  on_shape chain
  export more_rules=$'comments.user_id = "delete"\ncomments.parent_id = "delete"'
  by_hand() { sql_by_hand 'DELETE FROM comments WHERE id <= 501; DELETE FROM users WHERE id = 1'; }
  oblivio() { logging erase oblivio 1; }
  far_away 20
  race "A chain of 500 replies; only Oblivio's server is 20 ms away" by_hand oblivio
  kill "$relay"
  longest_write
}

bench_partitions() {
  on_shape partitions
  export more_rules='events.user_id = "delete"'
  by_hand() { sql_by_hand 'DELETE FROM events WHERE user_id = 1; DELETE FROM users WHERE id = 1'; }
  oblivio() { erase oblivio 1; }
  race "100,000 rows in 200 hash partitions" by_hand oblivio
}

bench_spaces() {
  on_shape spaces
  export more_rules="members.user_id = 'delete'
[spaces.teams]
members = { table = 'members', space = 'team_id', user = 'user_id' }
owner = \"role = 'owner'\"
promote = { role = 'owner' }"
  by_hand() {
    sql_by_hand "DELETE FROM members WHERE user_id = 1; UPDATE members SET role = 'owner'; DELETE FROM users WHERE id = 1"
  }
  oblivio() { logging erase oblivio 1; }
  race "10,000 spaces that are handed over" by_hand oblivio
  longest_write
}

# with_accounts COUNT: makes the database, and a policy in $policy whose state is there.
with_accounts() {
  sql -c 'SET client_min_messages = warning' -c 'DROP DATABASE IF EXISTS seed'
  make_seed seed -v count="$1"
  fresh_copy
  policy=$(new_policy)
  "$binary" --policy "$policy" request 1 >/dev/null
}

bench_request() {
  local count round
  policy_name=accounts on_shape accounts -v count=1
  for count in 10000 1000000; do
    with_accounts "$count"
    for ((round = 1; round <= 3 * rounds; round++)); do
      timed "among-$count" "$binary" --policy "$policy" request $((1 + round))
      timed "plan-$count" "$binary" --policy "$policy" plan 100
    done
  done
  printf '\nOne request\n'
  figures among-10000 among-10000
  figures among-1000000 among-10000
  printf '\nOne plan, which asks who else has the address\n'
  figures plan-10000 plan-10000
  figures plan-1000000 plan-10000
}

bench_idle() {
  local count round
  policy_name=accounts on_shape accounts -v count=1
  for count in 500 50000; do
    with_accounts 100000
    seq 2 "$count" >"$work/ids"
    "$binary" --policy "$policy" request --file "$work/ids" >/dev/null 2>&1
    for ((round = 1; round <= rounds; round++)); do
      timed "pending-$count" "$binary" --policy "$policy" work --once
    done
  done
  printf '\nA turn of the worker with nothing due\n'
  figures pending-500 pending-500
  figures pending-50000 pending-500
}

# Times each command that only reads, for the large account and for a small one.
bench_commands() {
  local line round words
  on_postgres
  fresh_copy
  policy=$(new_policy)
  printf '\nCommands that change nothing, beside a read of all tables\n'
  for line in read check 'plan 2' 'plan 1' 'verify 2' 'verify 1'; do
    read -ra words <<<"$line"

    for ((round = 1; round <= rounds; round++)); do
      if [[ $line == read ]]; then
        timed read "${as_eraser[@]}" -o /dev/null -c "$(printf 'COPY %s TO STDOUT;' users posts comments likes events tasks)"
      else
        # `verify` exits with 4, since the account is there.
        timed "${line/ /-}" bash -c '"$@" || [[ $? == 4 ]]' - "$binary" --policy "$policy" "${words[@]}"
      fi
    done
    figures "${line/ /-}" read
  done
}

bench_state() {
  local bytes

  policy_name=accounts more_rules=$'[lifecycle]\ntoken_lifetime = "1s"' on_shape accounts -v count=1
  more_rules=$'[lifecycle]\ntoken_lifetime = "1s"' with_accounts 10000
  seq 10000 >"$work/ids"
  "$binary" --policy "$policy" erase --yes --file "$work/ids" >/dev/null 2>&1
    sleep 61 # The later pass comes a minute after the tokens have expired.
  "$binary" --policy "$policy" work --once >/dev/null 2>&1
  "$binary" --policy "$policy" receipt show 5000 >/dev/null
  provide sqlite3 sqlite3 || fail "install sqlite3"
  # Later cases use the free pages.
  bytes=$(sqlite3 "$(dirname "$policy")/.oblivio/state.db" \
    'SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, pragma_freelist_count, pragma_page_size')
  printf '\nThe state uses %d bytes for each of 10,000 closed cases\n' $((bytes / 10000))
}
