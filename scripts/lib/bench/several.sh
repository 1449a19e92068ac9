# shellcheck shell=bash
# shellcheck disable=SC2317 # `race` calls the methods.
# The benchmarks with several databases, and with a schema for each tenant. Source shapes.sh first.

: "${work=}" "${binary=}" "${rounds=}"

# The large account, with its events in a second database.
bench_databases() {
  on_postgres
  sql -c 'CREATE DATABASE second_seed TEMPLATE seed'
  sql -d seed -c 'DROP TABLE events'
  sql -d second_seed -c 'SET client_min_messages = warning' -c 'DROP TABLE users, posts, comments, likes, tasks CASCADE'
  export policy_file=$work/oblivio.toml more_rules="[databases.second]
url = '${DATABASE_URL%/*}/second'
rules.events.user_id = 'delete main:users'"
  grep -v '^events' bench/oblivio.toml >"$policy_file"
  grep -v 'from events' bench/by-hand.sql >"$work/by-hand.sql"
  # on_both NAME COMMAND...
  on_both() {
    sql -c 'SET client_min_messages = warning' -c 'DROP DATABASE IF EXISTS second WITH (FORCE)' \
      -c 'CREATE DATABASE second TEMPLATE second_seed STRATEGY FILE_COPY'
    measure "$@"
    sql -d second -c 'SELECT count(*), sum(hashtextextended(t::text, 0)) FROM events t' >>"$work/$1.left"
  }
  by_hand() {
    on_both by_hand "${as_eraser[@]:?}" -v first=1 -v last=1 -f "$work/by-hand.sql" \
      -c '\connect second' -c 'DELETE FROM events WHERE user_id = 1'
  }
  oblivio() { on_both oblivio "$binary" --policy "$(new_policy)" erase 1 --yes --no-scan; }
  race "An account of 1,000,001 rows, of which 300,000 are in a second database" by_hand oblivio
}

bench_tenants() {
  local count round
  locks=512 on_shape tenants -v count=1
  export more_rules='"t_*.notes".user_id = "delete"
"t_*.replies".note_id = "delete"
"t_*.contacts".email = "delete @email"'
  far_away 0
  printf '\nOne small account, with the scan, among this many schemas\n'
  for count in 10 100 1000; do
    sql -c 'DROP DATABASE seed'
    make_seed seed -v count="$count"
    for ((round = 1; round <= rounds; round++)); do
      fresh_copy
      : >"$work/trips"
      timed "schemas-$count" "$binary" --policy "$(new_policy)" erase 1 --yes
      [[ $(sql -d copy -c 'SELECT count(*) FROM t_1.replies' -c 'SELECT count(*) FROM t_2.replies' | xargs) == '45 50' ]] ||
        fail "other rows are left than should be"
    done
    echo "$(figures "schemas-$count" schemas-10) $(wc -c <"$work/trips") round trips"
  done
  kill "${relay:?}"
}
