name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    # Debian's chromium is a package, where Ubuntu's is a snap.
    container: golang:1.26-bookworm
    timeout-minutes: 45
    env:
      KRAWL_MODELS_DIR: /var/cache/krawl-models
    steps:
      - uses: actions/checkout@v4
        with:
          # The upgrade test builds the released commits.
          fetch-depth: 0
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/cache@v4
        with:
          path: ${{ env.KRAWL_MODELS_DIR }}
          key: models-${{ hashFiles('internal/adapter/infer/hub/catalogue.go') }}
      - run: .ci/run
