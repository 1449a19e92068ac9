# shellcheck shell=bash
# Builds the binary that the Python and Node packages carry. Source tools.sh and services.sh first.

: "${tools_folder:?source scripts/lib/tools.sh first}"

# That of RHEL 8 and Debian 10, and of the wheel tag manylinux_2_28.
oldest_glibc=2.28

# release_binary: builds it for this machine's system and processor, and prints its path alone.
release_binary() {
  local host binary
  host=$(rustc --print host-tuple) || return
  binary=${CARGO_TARGET_DIR:-$PWD/target}/$host/release/oblivio
  case $host in
    *-linux-gnu)
      provide_zigbuild || { echo "error: install Python 3 with venv" >&2 && return 1; }
      PATH=$tools_folder/zigbuild/bin:$PATH cargo-zigbuild zigbuild --release --locked \
        --package oblivio-cli --target "$host.$oldest_glibc" >&2 && check_glibc "$binary"
      ;;
    *)
      [[ $host != *-windows-* ]] || binary+=.exe
      # The oldest macOS that runs on both processors, as the wheel's tag says.
      MACOSX_DEPLOYMENT_TARGET=11.0 cargo build --release --locked --package oblivio-cli --target "$host" >&2
      ;;
  esac && echo "$binary"
}

# Zig's linker can bind to the symbols of an older glibc than the machine's own.
provide_zigbuild() {
  [[ -x $tools_folder/bin/release-zigbuild ]] || (
    umask 022
    # shellcheck disable=SC2034 # `from_pypi` reads it.
    prefix=$tools_folder/zigbuild
    mkdir -p "$tools_folder/bin" && from_pypi release-zigbuild cargo-zigbuild cargo-zigbuild==0.24.1 ziglang==0.15.2
  ) >&2
}

# needed_glibc BINARY: prints the latest version of glibc that any of its symbols needs.
needed_glibc() {
  readelf --version-info --wide "$1" | grep -oE 'GLIBC_[0-9]+\.[0-9]+' | cut -d _ -f 2 | sort -V | tail -n 1
}

# check_glibc BINARY: fails if it would not start on the oldest glibc.
check_glibc() {
  local needed
  needed=$(needed_glibc "$1") || return
  [[ -n $needed ]] && printf '%s\n' "$needed" "$oldest_glibc" | sort -CV && return
  echo "error: $1 needs glibc ${needed:-of an unknown version}, and must run on $oldest_glibc" >&2
  return 1
}
