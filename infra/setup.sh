#!/usr/bin/env bash
# Usage: infra/setup.sh EXTRAS
# Makes sure of .venv and the pinned packages of these comma-separated extras, with Java for pipeline and Chromium for stack.
set -euo pipefail
cd "$(dirname "$0")/.."

has_java() {
  local version
  version=$("${JAVA_HOME:+$JAVA_HOME/bin/}java" -version 2>&1 | sed -nE 's/.* version "([0-9]+).*/\1/p') || return 1
  [ "${version:-0}" -ge 17 ]
}

has_browser() {
  [ -n "${SASGRADE_BROWSER:-}" ] || command -v chromium >/dev/null || command -v chromium-browser >/dev/null
}

# Runs a package manager's command as root, or prints it and stops.
as_root() {
  if [ "$(id -u)" = 0 ]; then
    sh -c "$1"
  elif sudo -n true 2>/dev/null; then
    sudo sh -c "$1"
  else
    printf "A program is missing. Run this, then try again:\n\n  sudo sh -c '%s'\n\n" "$1" >&2
    exit 1
  fi
}

install_java() {
  if command -v apt-get >/dev/null; then
    as_root "apt-get update && apt-get install -y openjdk-17-jre-headless || apt-get install -y default-jre-headless"
  elif command -v dnf >/dev/null; then
    as_root "dnf install -y java-21-openjdk-headless"
  elif command -v brew >/dev/null; then
    brew install openjdk@17 && brew link --force openjdk@17
  fi
  has_java || {
    echo "Spark needs Java 17 or later. Install it, and put it on PATH or name it in JAVA_HOME." >&2
    exit 1
  }
}

install_browser() {
  if command -v apt-get >/dev/null; then
    as_root "apt-get update && apt-get install -y chromium"
  elif command -v dnf >/dev/null; then
    as_root "dnf install -y chromium"
  fi
  has_browser || {
    echo "The tests of the pages need Chromium or Chrome. Put chromium on PATH, or name one in SASGRADE_BROWSER." >&2
    exit 1
  }
}

case ",$1," in
  *,pipeline,*) has_java || install_java ;;
esac
case ",$1," in
  *,stack,*) has_browser || install_browser ;;
esac

if [ ! -x .venv/bin/python ]; then
  python=${PYTHON:-$(python3.11 -c 'print("python3.11")' 2>/dev/null || echo python3)}
  "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11) and "sasgrade needs Python 3.11 or later.")'
  "$python" -m venv .venv
fi

stamp=".venv/installed-$(echo "$1" | cat - pyproject.toml infra/constraints.txt | cksum | cut -d' ' -f1)"
if [ ! -e "$stamp" ]; then
  .venv/bin/python -m pip install --quiet --constraint infra/constraints.txt --editable ".[$1]"
  # pip cannot leave out a dependency, and these two packages write the same files.
  if .venv/bin/python -m pip show --quiet onnxruntime-gpu 2>/dev/null; then
    .venv/bin/python -m pip uninstall --quiet --yes onnxruntime
    .venv/bin/python -m pip install --quiet --constraint infra/constraints.txt --force-reinstall --no-deps onnxruntime-gpu
  fi
  touch "$stamp"
fi

# As an ordinary install does. Where Python may not write bytecode, each new process would compile the source again.
.venv/bin/python -m compileall -q sasgrade_core jobs
