name: test

on: [push, pull_request]

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        include:
          - { python: "3.11", targets: lint test }
          - { python: "3.11", targets: test-lowest }
          # With the slow tests, one of which compares the compiled build with the source.
          - { python: "3.14", targets: test-compiled TESTS= }
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: make ${{ matrix.targets }}
