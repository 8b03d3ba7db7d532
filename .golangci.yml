version: "2"
run:
  build-tags: [hadoop, cluster, duckdb, large, bench]
linters:
  default: standard
  enable: [errorlint, gocritic, misspell, revive, unconvert, unparam, usestdlibvars]
  settings:
    errcheck:
      # Closing what was only read, and printing to stderr, have no useful failure.
      exclude-functions:
        - (io.Closer).Close
        - (io.ReadCloser).Close
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
    staticcheck:
      checks: [all, -ST1005] # a message may start with Hadoop's name
  exclusions:
    rules:
      - { linters: [errcheck], source: "^\\s*defer " }
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
