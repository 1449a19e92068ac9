# shellcheck shell=bash
# A Postgres server on loopback that lasts as long as the script.

# start_postgres [-c SETTING=VALUE]...: starts it, and exports the PG* variables that lead to it.
start_postgres() {
  local -a as_owner=()
  # Not TMPDIR, which `nobody` may be unable to enter.
  postgres_folder=$(mktemp -d /tmp/oblivio-server-XXXXXX)
  trap stop_postgres EXIT

  # A developer's own settings must not send the script to another server.
  unset "${!PG@}"
  export PGHOST=127.0.0.1 PGUSER=postgres PGDATABASE=postgres PGPASSWORD PGPORT
  PGPASSWORD=$(openssl rand -hex 16)
  echo "$PGPASSWORD" >"$postgres_folder/password"
  if ((EUID == 0)); then
    as_owner=(setpriv --reuid=65534 --regid=65534 --clear-groups)
    chown -R 65534:65534 "$postgres_folder"
  fi
  (cd "$postgres_folder" && "${as_owner[@]}" initdb -D data --username="$PGUSER" --pwfile=password \
    --auth=scram-sha-256 --encoding=UTF8 --no-locale --no-sync >/dev/null)

  # The server stops at once if its port is taken.
  for _ in 1 2 3 4 5; do
    PGPORT=$((20000 + RANDOM % 10000))
    (cd "$postgres_folder" && exec "${as_owner[@]}" postgres -D data -h "$PGHOST" -p "$PGPORT" \
      -k "$postgres_folder" "$@") >"$postgres_folder/log" 2>&1 &
    postgres_pid=$!
    while kill -0 "$postgres_pid" 2>/dev/null; do
      # Asks by the private socket, so that whatever else may hold the port is not disturbed.
      psql -X -h "$postgres_folder" -c '' 2>/dev/null && return
      sleep 0.1
    done
    postgres_pid=
  done
  cat "$postgres_folder/log" >&2
  return 1
}

stop_postgres() {
  if [[ -n ${postgres_pid:-} ]] && kill -INT "$postgres_pid" 2>/dev/null; then
    wait "$postgres_pid" || true
  fi
  rm -rf "$postgres_folder"
}
