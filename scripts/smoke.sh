#!/usr/bin/env bash
# Tries a built project-lock in a fresh home: it installs, and the hook it installed refuses a conflict.
# Usage: scripts/smoke.sh PROGRAM
set -euo pipefail

program=$(cd "$(dirname "$1")" && pwd)/$(basename "$1")
home=$(mktemp -d)
trap 'cd /; rm -rf "$home"' EXIT
if command -v cygpath >/dev/null; then home=$(cygpath -m "$home"); fi
export HOME=$home USERPROFILE=$home LOCALAPPDATA=$home/local APPDATA=$home/roaming
unset CLAUDE_CONFIG_DIR XDG_CONFIG_HOME XDG_DATA_HOME XDG_STATE_HOME PROJECT_LOCK_STATE_DIR

git init -q "$home/app"
cd "$home/app"
"$program" --version
"$program" install claude
{ "$program" doctor || true; } | tee "$home/report"
grep -q '^ok  *Claude Code' "$home/report"

"$program" acquire --reason "smoke test" --duration 1m --session first
status=0
"$program" acquire --reason "smoke test" --duration 1m --session second || status=$?
[ "$status" -eq 3 ]
