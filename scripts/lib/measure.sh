# shellcheck shell=bash
# What the benchmarks share. Each sets `work` to a folder, and defines `by_hand` and `with_oblivio`,
# which call `timed NAME` and describe what is left in $work/NAME.left. Source tools.sh first.

# Times are read and printed with a decimal point.
export LC_ALL=C
work=
rounds=3
binary=
baseline_only=false

usage() {
  cat <<USAGE
usage: $0 [--rounds N] [--bin PATH] [--baseline-only] ${operands:-}

  --rounds N        how often to run each method (default 3)
  --bin PATH        time this binary instead of building the release one
  --baseline-only   time only the method that does without Oblivio

${notes:-}
USAGE
}

fail() {
  echo "error: $1" >&2
  exit "${2:-1}"
}

# prepare ARGUMENTS...: reads them, and builds the binary.
prepare() {
  while (($#)); do
    case $1 in
      --rounds)
        [[ ${2:-} =~ ^[1-9][0-9]*$ ]] || fail "--rounds takes a number from 1" 2
        rounds=$2 && shift
        ;;
      --bin)
        [[ -x ${2:-} ]] || fail "--bin takes a program's path, from the repository's root" 2
        binary=$(realpath "$2") && shift
        ;;
      --baseline-only) baseline_only=true ;;
      -h | --help) usage && exit ;;
      *) usage >&2 && exit 2 ;;
    esac
    shift
  done
  provide time time || fail "install GNU time"
  if [[ -z $binary && $baseline_only == false ]]; then
    cargo build --release --locked --package oblivio-cli
    binary=${CARGO_TARGET_DIR:-target}/release/oblivio
  fi
  unset "${!OBLIVIO_@}"
}

# timed NAME COMMAND...: runs it, and appends "seconds KiB" to $work/NAME.
timed() {
  local name=$1 began=$EPOCHREALTIME
  shift
  if ! command time --format %M --output "$work/peak" "$@" >"$work/output" 2>&1; then
    cat "$work/output" >&2
    fail "$name failed"
  fi
  awk -v began="$began" -v now="$EPOCHREALTIME" '{ printf "%.3f %s\n", now - began, $1 }' "$work/peak" >>"$work/$name"
  echo "$name took $(tail -n 1 "$work/$name" | cut -d ' ' -f 1) s" >&2
}

median() {
  sort -n "$work/$1" | awk '{ at[NR] = $1 } END { print (at[int((NR + 1) / 2)] + at[int(NR / 2) + 1]) / 2 }'
}

# compare SERVER: runs the rounds, and prints the figures.
compare() {
  local round baseline ours
  # Interleaved, so that a machine whose load changes slows both methods alike.
  for ((round = 1; round <= rounds; round++)); do
    by_hand
    [[ $baseline_only == false ]] || continue
    with_oblivio
    diff "$work/by-hand.left" "$work/oblivio.left" >&2 || fail "the two methods left different data"
  done
  baseline=$(median by-hand)
  printf '%s, %s cores, median of %s\n' "$1" "$(nproc)" "$rounds"
  printf 'by hand      %.2f s\n' "$baseline"
  [[ $baseline_only == false ]] || return 0
  ours=$(median oblivio)
  printf 'oblivio      %.2f s\n' "$ours"
  awk -v ours="$ours" -v baseline="$baseline" 'BEGIN { printf "ratio        %.2f\n", ours / baseline }'
  awk '$2 > peak { peak = $2 } END { printf "peak memory  %.0f MiB\n", peak / 1024 }' "$work/oblivio"
  echo "data left    identical"
}
