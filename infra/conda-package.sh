#!/usr/bin/env bash
# Usage: infra/conda-package.sh FOLDER [--no-deps] PACKAGE...
# Installs conda-forge packages that the tests need into .venv/FOLDER.
set -euo pipefail
cd "$(dirname "$0")/.."

prefix="$PWD/.venv/$1"
shift
stamp="$prefix/installed-$(echo "$@" | cksum | cut -d' ' -f1)"
[ -e "$stamp" ] && exit
conda=$(command -v micromamba || command -v mamba || command -v conda) || {
  echo "These tests need conda-forge's $*. Install micromamba, then try again." >&2
  exit 1
}
rm -rf "$prefix"
"$conda" create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge "$@"
touch "$stamp"
