# shellcheck shell=bash
# A MySQL server on loopback that lasts as long as the script.

# start_mysql [OPTION]...: starts it, and sets `mysql_url` to its URL, less a database.
start_mysql() {
  local port password
  local -a server
  mysql_folder=$(mktemp -d /tmp/oblivio-server-XXXXXX)
  trap stop_mysql EXIT

  server=(mysql-server --no-defaults --datadir="$mysql_folder/data" --user="$(id -un)"
    --mysqlx=OFF --skip-log-bin)
  "${server[@]}" --initialize-insecure >"$mysql_folder/log" 2>&1 || {
    cat "$mysql_folder/log" >&2
    return 1
  }

  # Only this account can connect over the network.
  password=$(openssl rand -hex 16)
  cat >"$mysql_folder/init.sql" <<SQL
CREATE USER IF NOT EXISTS oblivio@'127.0.0.1' IDENTIFIED BY '$password';
GRANT ALL ON *.* TO oblivio@'127.0.0.1';
SQL

  # The server stops at once if its port is taken.
  for _ in 1 2 3 4 5; do
    port=$((20000 + RANDOM % 10000))
    : >"$mysql_folder/log"
    "${server[@]}" --bind-address=127.0.0.1 --port="$port" --socket="$mysql_folder/socket" \
      --init-file="$mysql_folder/init.sql" --skip-name-resolve "$@" >>"$mysql_folder/log" 2>&1 &
    mysql_pid=$!
    # shellcheck disable=SC2034 # The caller reads it.
    mysql_url=mysql://oblivio:$password@127.0.0.1:$port
    while kill -0 "$mysql_pid" 2>/dev/null; do
      grep -q 'ready for connections' "$mysql_folder/log" && return
      sleep 0.1
    done
    mysql_pid=
  done
  cat "$mysql_folder/log" >&2
  return 1
}

stop_mysql() {
  if [[ -n ${mysql_pid:-} ]] && kill "$mysql_pid" 2>/dev/null; then
    wait "$mysql_pid" || true
  fi
  rm -rf "$mysql_folder"
}
