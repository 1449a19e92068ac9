#!/usr/bin/env bash
# The baseline: lists a page of the prefix given, deletes it in one request, and goes on.
set -euo pipefail
shopt -s inherit_errexit
# shellcheck source=scripts/lib/minio.sh
source "$(dirname "$0")/../../scripts/lib/minio.sh"

last=
while true; do
  page=$(keys_after "$last" "$1")
  [[ -n $page ]] || break
  mapfile -t keys <<<"$page"
  last=${keys[-1]}
  printf -v objects '<Object><Key>%s</Key></Object>' "${keys[@]}"
  body="<Delete><Quiet>true</Quiet>$objects</Delete>"
  digest=$(printf %s "$body" | openssl md5 -binary | base64)
  s3 --header "content-md5: $digest" --data-binary "$body" "$S3_URL/uploads?delete=" >/dev/null
done
