version: "2"
run:
  build-tags: [hadoop, cluster, duckdb, large, bench, stages]
linters:
  default: standard
  enable: [depguard, errorlint, gocritic, lll, misspell, revive, unconvert, unparam, usestdlibvars]
  settings:
    # A layer imports only itself and those below it. See docs/development.md.
    depguard:
      rules:
        base:
          list-mode: lax
          files: ["**/internal/base/**"]
          deny: [{ pkg: relstream/, desc: it is not in a lower layer }]
          allow:
            - relstream/internal/base
        core:
          list-mode: lax
          files: ["**/internal/core/**", "**/hadoop/streaming/**"]
          deny: [{ pkg: relstream/, desc: it is not in a lower layer }]
          allow:
            - relstream/hadoop/streaming
            - relstream/internal/base
            - relstream/internal/core
        format:
          list-mode: lax
          files: ["**/internal/format/**"]
          deny: [{ pkg: relstream/, desc: it is not in a lower layer }]
          allow:
            - relstream/hadoop/streaming
            - relstream/internal/base
            - relstream/internal/core
            - relstream/internal/format
        task:
          list-mode: lax
          files: ["**/internal/task/**"]
          deny: [{ pkg: relstream/, desc: it is not in a lower layer }]
          allow:
            - relstream/hadoop/streaming
            - relstream/internal/base
            - relstream/internal/core
            - relstream/internal/format
            - relstream/internal/task
        query:
          list-mode: lax
          files: ["**/internal/query/**"]
          deny: [{ pkg: relstream/, desc: it is not in a lower layer }]
          allow:
            - relstream/hadoop/streaming
            - relstream/internal/base
            - relstream/internal/core
            - relstream/internal/format
            - relstream/internal/task
            - relstream/internal/query
        client:
          list-mode: lax
          files: ["**/internal/client/**"]
          deny: [{ pkg: relstream/, desc: it is not in a lower layer }]
          allow:
            - relstream/hadoop/streaming
            - relstream/internal/base
            - relstream/internal/core
            - relstream/internal/format
            - relstream/internal/task
            - relstream/internal/query
            - relstream/internal/client
        tasks:
          list-mode: lax
          files: ["**/mappers/**", "**/reducers/**"]
          deny: [{ pkg: relstream/, desc: it is not in a lower layer }]
          allow:
            - relstream/hadoop/streaming
            - relstream/internal/base
            - relstream/internal/core
            - relstream/internal/format
            - relstream/internal/task
    errcheck:
      # Closing what was only read, and printing to stderr, have no useful failure.
      exclude-functions:
        - (io.Closer).Close
        - (io.ReadCloser).Close
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
    lll: { line-length: 120, tab-width: 4 }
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
