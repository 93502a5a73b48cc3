#!/usr/bin/env bash
# Usage: fuzz.sh SKILLYARD SCHEMATHESIS
# Runs inside the sandbox that serving.rs makes, in its scratch home.
set -euo pipefail

export SKILLYARD_TOKEN=fuzzing SCHEMATHESIS_HOOKS=hooks PYTHONPATH=$PWD PYTHONUTF8=1
exec {server}< <("$1" serve --port 0)
read -r _ _ url <&"$server"

checks=not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance
checks+=,unsupported_method,ignored_auth
"$2" run "$url/openapi.json" --header "Authorization: Bearer $SKILLYARD_TOKEN" --checks "$checks" \
  --phases coverage,fuzzing --max-examples 8 --seed 1 --generation-database none --no-shrink \
  --suppress-health-check all --request-timeout 120 --warnings off
