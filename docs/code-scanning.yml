# Copy this to .github/workflows/tombcheck.yml.
name: tombcheck

on:
  push:
    branches: [main]
  pull_request:

permissions:
  actions: read # needed in a private repository
  contents: read
  security-events: write

jobs:
  tombcheck:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false

      - uses: your-org/tombcheck@main # the repository that holds your clone of tombcheck
        with:
          sarif-file: tombcheck.sarif

      - name: Upload to code scanning
        if: ${{ !cancelled() && hashFiles('tombcheck.sarif') != '' }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: tombcheck.sarif
          category: tombcheck
