# shellcheck shell=bash
# The licences that must come with any copy of the binary. Source tools.sh first.

# notices: prints the licence of each crate in the binary, and the texts that it comes with.
notices() (
  shopt -s nullglob nocaseglob
  provide jq jq || { echo "error: install jq" >&2 && exit 1; }
  linked=$(cargo tree --locked --package oblivio-cli --edges normal --prefix none --format '{p}' | cut -d ' ' -f 1,2) || exit
  cargo metadata --locked --format-version 1 --filter-platform "$(rustc --print host-tuple)" |
    jq -r --arg linked "$linked" '.packages[] | select(.source) | "\(.name) v\(.version)" as $crate
      | select($linked | split("\n") | index($crate))
      | [$crate, .license // "see below", (.manifest_path | gsub("\\\\"; "/") | rtrimstr("/Cargo.toml"))] | @tsv' |
    tr -d '\r' |
    while IFS=$'\t' read -r crate licence folder; do
      printf '==== %s: %s\n\n' "$crate" "$licence"
      for file in "$folder"/{licen[cs]e,copying,notice}*; do
        [[ ! -f $file ]] || { cat "$file" && echo; }
      done
    done
)
