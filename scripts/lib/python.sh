# shellcheck shell=bash
# Provides the Pythons that the tests and the linters need. Source tools.sh and services.sh first.

: "${tools_folder:?source scripts/lib/tools.sh first}"

# provide_pinned PROGRAM SCRIPT PINS REQUIREMENT...: as `from_pypi`, unless it has been with these pins.
provide_pinned() (
  program=$1 script=$2 pins=$3
  shift 3
  prefix=$tools_folder/$program
  umask 022
  mkdir -p "$tools_folder/bin" || exit
  [[ -f $prefix/pins && $(<"$prefix/pins") == "$pins" && -x $tools_folder/bin/$program ]] && exit
  from_pypi "$program" "$script" "$@" >&2 && echo "$pins" >"$prefix/pins"
)

# Puts two programs on the PATH. `test-python` is a Python with the drivers and the linters, and
# `test-python-caller` erases through this checkout's package for the shared cases.
provide_python() {
  local package=$PWD/packages/python
  provide_pinned test-python python "$(<"$package/requirements-dev.txt")" -r "$package/requirements-dev.txt" &&
    launcher test-python-caller env "PYTHONPATH=$package/src" "$tools_folder/test-python/bin/python" \
      "$package/tests/caller.py"
}

# Puts `test-django` on the PATH: a Python with the Django recipe's packages and linters.
provide_django() {
  local pins
  pins=$(cat examples/django/requirements*.txt) &&
    provide_pinned test-django python "$pins" -r examples/django/requirements-dev.txt
}
