# shellcheck shell=bash
# shellcheck disable=SC2317 # `race` calls the methods.
# The benchmarks on Postgres. Source rounds.sh first.

: "${work=}" "${binary=}"

sql() {
  psql -X --quiet --no-align --tuples-only -v ON_ERROR_STOP=1 "$@"
}

# make_seed DATABASE [PSQL ARGUMENT]...: makes the data of $schema_file, and then runs the arguments on it.
make_seed() {
  echo "Making the rows of $1" >&2
  sql -c "CREATE DATABASE $1"
  sql -d "$1" -f "${schema_file:-bench/schema.sql}" "${@:2}" -c 'VACUUM (FREEZE, ANALYZE)' \
    -c 'GRANT SELECT, UPDATE, DELETE ON ALL TABLES IN SCHEMA public TO eraser'
}

# on_postgres [PSQL ARGUMENT]...
on_postgres() {
  provide_postgres || fail "install PostgreSQL's server and OpenSSL"
  start_postgres -c shared_buffers=1GB -c fsync=on -c autovacuum=off -c max_wal_size=8GB \
    -c "max_locks_per_transaction=${locks:-64}"
  sql -c "CREATE ROLE eraser LOGIN PASSWORD '$PGPASSWORD'"
  make_seed seed "$@"
  export DATABASE_URL="postgres://eraser:$PGPASSWORD@$PGHOST:$PGPORT/copy"
  server=$(postgres --version | cut -d ' ' -f 2,3 | tr -d '()')

  # The checkpoint keeps the cost of copying out of the time that follows.
  fresh_copy() {
    sql -c 'SET client_min_messages = warning' -c 'DROP DATABASE IF EXISTS copy WITH (FORCE)' \
      -c "CREATE DATABASE copy TEMPLATE ${template:-seed} STRATEGY FILE_COPY" -c CHECKPOINT
  }

  # Each table's count, and a sum of hashes that does not depend on the order of its rows.
  checksums() {
    sql -d copy <<'SQL'
SELECT format('SELECT %L, count(*), sum(hashtextextended(t::text, 0)) FROM %I t', tablename, tablename)
FROM pg_tables WHERE schemaname = 'public' ORDER BY tablename \gexec
SQL
  }
}

more_text=()
as_eraser=(psql -X -v ON_ERROR_STOP=1 -U eraser -d copy)

by_hand() {
  measure by_hand "${as_eraser[@]}" -v first="${first:-1}" -v last="${last:-1}" -f bench/by-hand.sql
}

in_batches() {
  measure in_batches "${as_eraser[@]}" -v first="${first:-1}" -v last="${last:-1}" -f bench/batches.sql
}

# logging COMMAND...: has the server log Oblivio's transactions meanwhile.
logging() {
  sql -c 'ALTER ROLE eraser SET log_min_duration_statement = 0' -c 'ALTER ROLE eraser SET log_parameter_max_length = 0'
  "$@"
  sql -c 'ALTER ROLE eraser RESET ALL'
}

longest_write() {
  # From the log: the time from each BEGIN that may write to the end of its COMMIT.
  awk '{ split($2, clock, ":"); now = clock[1] * 3600 + clock[2] * 60 + clock[3] }
    /statement: .*BEGIN ISOLATION/ { began = /READ ONLY/ ? 0 : now }
    /statement: .*(COMMIT|ROLLBACK)$/ && began { if (now - began > longest) longest = now - began; began = 0 }
    END { printf "  longest write transaction of oblivio: %.0f ms\n", 1000 * longest }' "${postgres_folder:?}/log"
}

bench_large() {
  provide_service bench-django || fail "install Python 3.11 with venv"
  on_postgres
  sql -c 'CREATE DATABASE cascading TEMPLATE seed'
  sql -d cascading -f bench/cascade.sql
  cascade() { template=cascading measure cascade "${as_eraser[@]}" -c 'DELETE FROM users WHERE id = 1'; }
  django() { measure django bench-django bench/collector.py; }
  oblivio() { logging erase oblivio 1; }
  race "An account of 1,000,001 rows, $server" by_hand oblivio in_batches cascade django
  longest_write
}

bench_held() {
  on_postgres -c "INSERT INTO users VALUES (0, 'held@example.com', 'Held')" \
    -c "INSERT INTO posts SELECT -g, 0, 'kept' FROM generate_series(1, 100) g"
  oblivio() {
    local policy
    policy=$(new_policy)
    fresh_copy
    "$binary" --policy "$policy" hold add 0 --reason audit >/dev/null
    measure oblivio "$binary" --policy "$policy" erase 1 --yes --no-scan
  }
  race "An account of 1,000,001 rows, while another is under a legal hold" by_hand oblivio
}

bench_uuid() {
  on_postgres -f bench/shapes/uuid.sql
  oblivio() { erase oblivio 1; }
  race "An account of 1,000,001 rows with random UUIDs for keys" by_hand oblivio
}

bench_busy() {
  provide postgresql pgbench || fail "install pgbench"
  on_postgres -c 'CREATE SEQUENCE later START 1000000000'
  oblivio() {
    local application began
    fresh_copy
    pgbench --no-vacuum --client 4 --rate 500 --time 3600 --file bench/application.sql --log \
      --log-prefix "$work/waits" copy >"$work/application" 2>&1 &
    application=$! began=$EPOCHREALTIME
    timed oblivio "$binary" --policy "$(new_policy)" erase 1 --yes --no-scan
    # pgbench takes this for the end of its time.
    kill -ALRM "$application"
    wait "$application" || fail "the application failed: $(cat "$work/application")"
    awk -v began="$began" -v now="$EPOCHREALTIME" 'END { print NR / (now - began) }' "$work/waits.$application" >>"$work/rate"
    [[ $(sql -d copy -c 'DELETE FROM events WHERE id >= 1e9 RETURNING 1' | wc -l) == $(wc -l <"$work/waits.$application") ]] ||
      fail "writes of the application are lost"
    checksums >"$work/oblivio.left"
  }
  race "The same, while an application makes 500 transactions a second under its posts" by_hand oblivio
  [[ -f $work/rate ]] || return 0
  printf '  the application made %.0f a second, and waited %.0f ms at worst\n' "$(median rate)" \
    "$(awk '$3 > worst { worst = $3 } END { print worst / 1000 }' "$work"/waits.*)"
}

bench_backlog() {
  on_postgres
  seq 2 2001 >"$work/ids"
  oblivio() { erase oblivio --file "$work/ids"; }
  first=2 last=2001 race "2,000 small accounts" by_hand oblivio in_batches
}

bench_small() {
  on_postgres
  oblivio() {
    # With a state that is there, as on any run but the first.
    local policy
    policy=$(new_policy)
    fresh_copy
    "$binary" --policy "$policy" erase 3 --yes --no-scan >/dev/null
    measure oblivio "$binary" --policy "$policy" erase 2 --yes --no-scan
  }
  first=2 last=2 race "One small account" by_hand oblivio
}

bench_scan-prose() {
  more_text=(-f bench/prose.sql -c 'VACUUM FULL')
  bench_scan
}

bench_scan() {
  on_postgres -f bench/people.sql "${more_text[@]}"
  sed 's/^\(select.*\);$/copy (\1) to stdout;/' bench/scanned.sql >"$work/copy.sql"
  race_scan "$server" "${as_eraser[@]}" -o /dev/null -f "$work/copy.sql"
}

bench_unindexed() {
  on_postgres -f bench/audit.sql
  export more_rules='audit.user_id = "delete users"'
  by_hand() {
    measure by_hand "${as_eraser[@]}" -v first=2 -v last=2 -c 'DELETE FROM audit WHERE user_id = 2' -f bench/by-hand.sql
  }
  oblivio() {
    sql -c "ALTER ROLE eraser SET statement_timeout = '1s'"
    "$binary" --policy "$(new_policy)" check 2>&1 | grep 'audit.user_id. has no index' >/dev/null || fail "check did not warn"
    erase oblivio 2
    sql -c 'ALTER ROLE eraser RESET ALL'
  }
  race "A small account in 10 million rows with no index; Oblivio's statements have 1 s" by_hand oblivio
}

bench_tenfold() {
  local scale
  for scale in 1 10; do
    (
      work=$work/$scale
      mkdir "$work"
      on_postgres -v scale="$scale"
      oblivio() { erase oblivio 1; }
      race "An account of $scale million rows" by_hand oblivio
    )
  done
}
