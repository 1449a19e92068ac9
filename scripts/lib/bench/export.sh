# shellcheck shell=bash
# shellcheck disable=SC2317 # `race` calls the methods.
# The benchmark of `export`. Source postgres.sh first.

: "${work=}" "${binary=}"

bench_export() {
  local scale deflate=${CARGO_TARGET_DIR:-target}/release/examples/deflate
  cargo build --quiet --release --locked --package oblivio-core --example deflate
  for scale in 1 10; do
    (
      work=$work/$scale
      mkdir "$work"
      on_postgres -v scale="$scale" -c "INSERT INTO likes SELECT -g, g, 1 FROM generate_series(1, 300000 * $scale) g"
      fresh_copy
      # Nothing changes, so what each method must match is its number of rows.
      sql -d copy -f bench/export.sql | wc -l >"$work/copy.left"
      copy() {
        # shellcheck disable=SC2016 # The inner shell expands them.
        timed copy bash -o pipefail -c 'psql -Xq -U eraser -d copy -f bench/export.sql | "$0" >"$1" && sync "$1"' "$deflate" "$work/rows"
      }
      oblivio() {
        timed oblivio "$binary" --policy "$(more_rules=$(<bench/export.toml) new_policy)" --json export 1 --out "$work/copy.zip"
        grep -o '"rows":[0-9]*' "$work/output" | cut -d : -f 2 >"$work/oblivio.left"
      }
      race "An export of $scale million rows" copy oblivio
    )
  done
}
