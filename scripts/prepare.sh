#!/bin/sh
# npm's `prepare`: builds the package, after installing the tools for that where npm has not.
set -eu

if [ ! -d node_modules/tsx ]; then
  # npm links a global install from git to its temporary clone, and then deletes that: npm/cli#3692.
  if [ -n "${_PACOTE_NO_PREPARE_:-}" ] && [ "${npm_config_global:-}" = true ] && [ "${npm_config_install_links:-}" != true ]; then
    echo "npm cannot install xiyou globally from a git URL. Run: npm install --global \"\$(npm pack --silent URL)\"" >&2
    exit 1
  fi
  npm ci --global=false --include=dev --ignore-scripts
fi
npm run build
npm run build:types
