# shellcheck shell=bash
# A MinIO server on loopback, and signed requests to it.

# start_minio FOLDER: serves that folder, and exports the S3_* variables that lead to it.
start_minio() {
  export S3_URL S3_KEY=bench S3_SECRET=${S3_SECRET:-$(openssl rand -hex 16)}
  local address
  # The server stops at once if its port is taken.
  for _ in 1 2 3 4 5; do
    address=127.0.0.1:$((20000 + RANDOM % 10000))
    S3_URL=http://$address
    HOME=$1.home MINIO_ROOT_USER=$S3_KEY MINIO_ROOT_PASSWORD=$S3_SECRET MINIO_UPDATE=off \
      MINIO_BROWSER=off MINIO_CALLHOME_ENABLE=off minio server "$1" --address "$address" >"$1.log" 2>&1 &
    minio_pid=$!
    while kill -0 "$minio_pid" 2>/dev/null; do
      # Its own log is read first, so that whatever else may hold the port is not disturbed.
      grep -q "API: $S3_URL" "$1.log" && s3 "$S3_URL/" >/dev/null 2>&1 && return
      sleep 0.1
    done
    minio_pid=
  done
  cat "$1.log" >&2
  return 1
}

stop_minio() {
  if [[ -n ${minio_pid:-} ]] && kill "$minio_pid" 2>/dev/null; then
    wait "$minio_pid" || true
  fi
  minio_pid=
}

# s3 ARGUMENTS FOR CURL. A query is signed as it stands, so write it in order.
s3() {
  curl --disable --no-progress-meter --fail --noproxy '*' --aws-sigv4 aws:amz:us-east-1:s3 \
    --user "$S3_KEY:$S3_SECRET" --header 'x-amz-content-sha256: UNSIGNED-PAYLOAD' "$@"
}

# keys_after KEY PREFIX: up to 1,000 keys of the bucket `uploads`, one a line.
keys_after() {
  s3 "$S3_URL/uploads?list-type=2&prefix=${2//\//%2F}&start-after=${1//\//%2F}" |
    tr '<' '\n' | sed -n 's/^Key>//p'
}
