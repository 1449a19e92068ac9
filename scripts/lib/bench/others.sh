# shellcheck shell=bash
# shellcheck disable=SC2317 # `race` calls the methods.
# The benchmarks on SQLite and on MySQL. Source rounds.sh first.

: "${work=}"
tables=(users posts comments likes events tasks)

# on_sqlite [SQL FILE]...: makes the data, and then runs the files on it.
on_sqlite() {
  provide sqlite3 sqlite3 || fail "install sqlite3"
  export DATABASE_URL=$work/copy.db
  { echo 'PRAGMA journal_mode = WAL;' && cat bench/portable-schema.sql "$@" && echo 'ANALYZE;'; } |
    sqlite3 -bail "$work/seed.db" >/dev/null
  fresh_copy() { cp "$work/seed.db" "$DATABASE_URL" && sync "$DATABASE_URL"; }
  checksums() { printf 'SELECT * FROM %s ORDER BY id;' "${tables[@]}" | sqlite3 "$DATABASE_URL" | cksum; }
}

bench_sqlite() {
  on_sqlite
  # Those that Oblivio has.
  local settings='PRAGMA foreign_keys = OFF; PRAGMA secure_delete = ON'
  by_hand() {
    measure by_hand sqlite3 -bail "$DATABASE_URL" "$settings" "$(sed -e 1d -e 's/:first\|:last/1/g' bench/by-hand.sql)"
  }
  oblivio() { erase oblivio 1; }
  large_account_in_batches >"$work/batches.sql"
  in_batches() { measure in_batches sqlite3 -bail "$DATABASE_URL" "$settings" ".read $work/batches.sql"; }
  race "An account of 1,000,001 rows, SQLite" by_hand oblivio in_batches
}

bench_scan-sqlite() {
  on_sqlite bench/people.sql
  race_scan SQLite sqlite3 -bail "$DATABASE_URL" '.output /dev/null' '.read bench/scanned.sql'
}

# on_mysql [SQL FILE]...
on_mysql() {
  more_data=("$@")
  { provide_service mysql-server && provide mariadb-client mariadb; } || fail "install micromamba and MariaDB's client"
  start_mysql --innodb-buffer-pool-size=1G --innodb-redo-log-capacity=2G
  export DATABASE_URL=${mysql_url:?}/copy
  client=(mariadb --no-defaults --socket="${mysql_folder:?}/socket" --user=root --batch)
  # A client that was unpacked would look for its plugins where an installed one has them.
  for plugins in "${tools_folder:?}"/root/usr/lib/*/libmariadb3/plugin; do
    [[ ! -d $plugins ]] || client+=(--plugin-dir="$plugins")
  done
  fresh_copy() {
    { echo 'SET GLOBAL innodb_flush_log_at_trx_commit = 0; DROP DATABASE IF EXISTS copy; CREATE DATABASE copy; USE copy;' &&
      echo 'SET foreign_key_checks = 0;' && cat bench/portable-schema.sql "${more_data[@]}" &&
      printf 'ANALYZE TABLE %s;' "${tables[@]}" && echo 'SET GLOBAL innodb_flush_log_at_trx_commit = 1;'; } |
      "${client[@]}" >/dev/null
  }
  checksums() { printf 'SELECT * FROM %s ORDER BY id;' "${tables[@]}" | "${client[@]}" copy | cksum; }
}

bench_mysql() {
  on_mysql
  by_hand() { measure by_hand "${client[@]}" copy --execute "$(cat bench/by-hand-mysql.sql)"; }
  oblivio() { erase oblivio 1; }
  large_account_in_batches 'FOR UPDATE' >"$work/batches.sql"
  in_batches() { measure in_batches "${client[@]}" copy --execute "source $work/batches.sql"; }
  race "An account of 1,000,001 rows, MySQL" by_hand oblivio in_batches
}

bench_scan-mysql() {
  on_mysql bench/people.sql
  race_scan MySQL "${client[@]}" --quick --raw copy --execute "$(grep ^select bench/scanned.sql)"
}
