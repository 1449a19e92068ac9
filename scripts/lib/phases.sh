# shellcheck shell=bash
# Times the phases of a run.

# phase NAME COMMAND...: runs the command, says how long it took, and has its status.
phase() {
  local name=$1 start=$SECONDS status=0
  shift
  "$@" || status=$?
  echo "time: $name took $((SECONDS - start)) s" >&2
  return "$status"
}

# keep_files_in_memory: has the tests and their databases use /dev/shm, where that has 4 GiB free.
keep_files_in_memory() {
  local free
  free=$(df -Pk /dev/shm 2>/dev/null | awk 'NR == 2 { print $4 }') || true
  if [[ -z ${TMPDIR:-} && ${free:-0} -gt $((4 * 1024 * 1024)) ]]; then
    export TMPDIR=/dev/shm
  fi
}
