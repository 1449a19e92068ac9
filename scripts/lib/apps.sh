# shellcheck shell=bash
# What the builders in tests/apps share. Each application is installed into a folder of its own
# among the tools, which needs no root.

# shellcheck source=scripts/lib/tools.sh
source "$(dirname "${BASH_SOURCE[0]}")/tools.sh"

# begin_build [--delete] TARGET: sets `target`, `here`, `prefix` and an empty folder, `scratch`.
# Exports DELETE_SUBJECT, which tells the seed to end with the application's own deletion.
# shellcheck disable=SC2034 # The builders read them.
begin_build() {
  export DELETE_SUBJECT=
  if [[ ${1:-} == --delete ]]; then
    DELETE_SUBJECT=yes
    shift
  fi
  if (($# != 1)) || [[ $1 == -* ]]; then
    echo "usage: $0 [--delete] TARGET" >&2
    exit 2
  fi
  if [[ -e $1 ]]; then
    echo "error: $1 already exists" >&2
    exit 2
  fi
  target=$1
  here=$(cd "$(dirname "$0")" && pwd)
  prefix=$tools_folder/apps/${here##*/}
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
}

# install_once PINS COMMAND...: runs the command to fill `prefix`, unless it has with these pins.
install_once() (
  pins=$1
  shift
  umask 022
  mkdir -p "${prefix%/*}"
  exec 9>"$prefix.lock"
  flock 9
  [[ -f $prefix/pins && $(<"$prefix/pins") == "$pins" ]] && exit
  echo "Installing ${prefix##*/} into $prefix" >&2
  rm -rf "$prefix" && mkdir "$prefix" && "$@" >&2 && echo "$pins" >"$prefix/pins"
)

# install_requirements FILE: makes `prefix` a Python environment with those packages.
install_requirements() {
  python3 -m venv "$prefix" &&
    "$prefix/bin/pip" install --quiet --disable-pip-version-check -r "$1"
}

# unpack_apart PACKAGE...: unpacks Debian's packages into `prefix`.
unpack_apart() {
  local package
  for package; do
    tools_folder=$prefix unpack "$package" || return
  done
}

# as_if_installed COMMAND...: runs it in a mount namespace where the unpacked files lie over /usr,
# which is the only place where Debian's Ruby and PHP look for their libraries.
as_if_installed() {
  # shellcheck disable=SC2016 # The inner shell expands them.
  unshare --mount --map-root-user \
    sh -c 'mount -t overlay overlay -o "lowerdir=$0:/usr" /usr && exec "$@"' \
    "$prefix/root/usr" "$@"
}

# provide_judge: sets `judge_python` to a Python with the drivers that tests/apps/*.py need.
# shellcheck disable=SC2034 # The caller reads it.
provide_judge() {
  local prefix=$tools_folder/apps/judge requirements=tests/apps/requirements.txt
  judge_python=$prefix/bin/python
  install_once "$(<"$requirements")" install_requirements "$requirements"
}
