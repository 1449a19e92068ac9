# shellcheck shell=bash
# Runs methods in turn, and prints their figures. Source measure.sh first. For each database there
# is a `fresh_copy`, and a `checksums` that describes what is left of it.

: "${rounds:?source scripts/lib/measure.sh first}" "${work=}" "${binary=}" "${baseline_only=}"

# measure NAME COMMAND...: times it on a fresh copy.
measure() {
  fresh_copy
  timed "$@"
  checksums >"$work/$1.left"
}

# Prints the path of the policy, with any $more_rules, in a new folder and so with a new state.
new_policy() {
  local folder
  folder=$(mktemp -d "$work/project-XXXXXX")
  cat "${policy_file:-bench/oblivio.toml}" - <<<"${more_rules:-}" >"$folder/oblivio.toml"
  echo "$folder/oblivio.toml"
}

# erase NAME ARGUMENT...
erase() {
  measure "$1" "$binary" --policy "$(new_policy)" erase --yes --no-scan "${@:2}"
}

# race TITLE METHOD...: each method is a function that times itself under its own name. The first is
# the baseline, and all must leave what it leaves.
race() {
  local title=$1 baseline=$2 round method
  local -a methods=("${@:2}")
  [[ $baseline_only == false ]] || methods=("$baseline")
  # Interleaved, so that a machine whose load changes slows all methods alike.
  for ((round = 1; round <= rounds; round++)); do
    for method in "${methods[@]}"; do
      "$method"
      diff "$work/$baseline.left" "$work/$method.left" >&2 || fail "$method left other data than $baseline"
    done
  done
  printf '\n%s\n' "$title"
  for method in "${methods[@]}"; do
    figures "$method" "$baseline"
  done
}

# race_scan SERVER COMMAND...: the command reads the scanned columns, and is the baseline. The scan's
# time is that of a plan with it, less that of one without.
race_scan() {
  local policy count round
  policy=$(new_policy)
  fresh_copy
  printf '\nThe scan, %s\n' "$1"
  for count in 1 1000; do
    seq 2 $((count + 1)) >"$work/ids"
    rm -f "$work"/{bare,plan,scan}
    for ((round = 1; round <= rounds; round++)); do
      timed bare "${@:2}"
      [[ $baseline_only == false ]] || continue
      timed plan "$binary" --policy "$policy" plan --file "$work/ids"
      timed scan "$binary" --policy "$policy" plan --file "$work/ids" --scan
    done
    figures bare bare
    [[ $baseline_only == false ]] || return 0
    paste "$work"/{scan,plan} | awk '{ print $1 - $3, $2 }' >"$work/accounts-$count"
    figures "accounts-$count" bare
  done
}

# figures NAME BASELINE
figures() {
  awk -v name="$1" -v time="$(median "$1")" -v baseline="$(median "$2")" '$2 > peak { peak = $2 }
    END { printf "  %-16s %8.3f s %7.2f times %6.0f MiB\n", name, time, time / baseline, peak / 1024 }' "$work/$1"
}
