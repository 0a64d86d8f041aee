name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: write

jobs:
  release:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - name: Package
        run: |
          releases="$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases"
          npm run package -- --tag "$GITHUB_REF_NAME" \
            --base-url "$releases/download/$GITHUB_REF_NAME" \
            --manifest-url "$releases/latest/download/module.json"
      - name: Lint, type-check and test
        run: bash .ci/run
      - name: Publish
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes \
            dist/module.json dist/module.zip dist/roll20/BattleZones.js dist/roll20/script.json
