# shellcheck shell=bash
# shellcheck disable=SC2317 # `race` calls the methods.
# The large account on SQLite and on MySQL. Source rounds.sh first.

: "${work=}"
tables=(users posts comments likes events tasks)

bench_sqlite() {
  provide sqlite3 sqlite3 || fail "install sqlite3"
  export DATABASE_URL=$work/copy.db
  { echo 'PRAGMA journal_mode = WAL;' && cat bench/portable-schema.sql && echo 'ANALYZE;'; } |
    sqlite3 -bail "$work/seed.db" >/dev/null
  fresh_copy() { cp "$work/seed.db" "$DATABASE_URL" && sync "$DATABASE_URL"; }
  checksums() { printf 'SELECT * FROM %s ORDER BY id;' "${tables[@]}" | sqlite3 "$DATABASE_URL" | cksum; }
  by_hand() {
    # With the settings that Oblivio has.
    measure by_hand sqlite3 -bail "$DATABASE_URL" 'PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON' \
      "$(sed -e 1d -e 's/:first\|:last/1/g' bench/by-hand.sql)"
  }
  oblivio() { erase oblivio 1; }
  race "An account of 1,000,001 rows, SQLite" by_hand oblivio
}

bench_mysql() {
  { provide_service mysql-server && provide mariadb-client mariadb; } || fail "install micromamba and MariaDB's client"
  start_mysql --innodb-buffer-pool-size=1G --innodb-redo-log-capacity=2G
  export DATABASE_URL=${mysql_url:?}/copy
  local -a client=(mariadb --no-defaults --socket="${mysql_folder:?}/socket" --user=root --batch)
  # A client that was unpacked would look for its plugins where an installed one has them.
  for plugins in "${tools_folder:?}"/root/usr/lib/*/libmariadb3/plugin; do
    [[ ! -d $plugins ]] || client+=(--plugin-dir="$plugins")
  done
  fresh_copy() {
    { echo 'SET GLOBAL innodb_flush_log_at_trx_commit = 0; DROP DATABASE IF EXISTS copy; CREATE DATABASE copy; USE copy;' &&
      echo 'SET foreign_key_checks = 0;' && cat bench/portable-schema.sql &&
      printf 'ANALYZE TABLE %s;' "${tables[@]}" && echo 'SET GLOBAL innodb_flush_log_at_trx_commit = 1;'; } |
      "${client[@]}" >/dev/null
  }
  checksums() { printf 'SELECT * FROM %s ORDER BY id;' "${tables[@]}" | "${client[@]}" copy | cksum; }
  by_hand() { measure by_hand "${client[@]}" copy --execute "$(cat bench/by-hand-mysql.sql)"; }
  oblivio() { erase oblivio 1; }
  race "An account of 1,000,001 rows, MySQL" by_hand oblivio
}
