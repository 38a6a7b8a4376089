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
    container: debian:12
    timeout-minutes: 45
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends git ca-certificates bzip2
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - run: git config --global --add safe.directory "$PWD"
      - run: bash .ci/run
      - run: bash .ci/run address-programs fetch

  aarch64:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - run: scripts/test-aarch64

  measure:
    if: github.event_name == 'push'
    needs: check
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 45
    concurrency: dashboard
    permissions:
      contents: write
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends git ca-certificates
      - uses: actions/checkout@v4
      # The gh-pages branch holds the history beside the page that GitHub Pages serves.
      - name: Fetch the history
        run: |
          git config --global --add safe.directory '*'
          if [ -n "$(git ls-remote --heads origin gh-pages)" ]; then
            git fetch origin gh-pages
            git worktree add -B gh-pages build-pages FETCH_HEAD
          else
            git worktree add --detach build-pages
            git -C build-pages switch --orphan gh-pages
          fi
      - run: scripts/bench --history build-pages/history.jsonl --output build-pages
      - name: Publish the dashboard
        working-directory: build-pages
        run: |
          git add --all
          git -c user.name='github-actions[bot]' \
              -c user.email='github-actions[bot]@users.noreply.github.com' \
              commit --message "Measure $GITHUB_SHA"
          git push origin gh-pages
