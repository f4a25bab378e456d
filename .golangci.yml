version: "2"
run:
  allow-parallel-runners: true
  build-tags: [full, browser, load, models]
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gocognit
    - gocritic
    - intrange
    - lll
    - misspell
    - modernize
    - nilnesserr
    - nolintlint
    - revive
    - rowserrcheck
    - unconvert
    - usestdlibvars
    - wastedassign
  settings:
    depguard:
      rules:
        app:
          list-mode: lax
          files: ["**/internal/app/**", "!$test"]
          deny: [{pkg: krawl/internal, desc: "see the layers in docs/architecture.md"}]
          allow:
            - krawl/internal/transport
            - krawl/internal/service
            - krawl/internal/engine
            - krawl/internal/adapter
            - krawl/internal/text
            - krawl/internal/platform
        transports:
          list-mode: lax
          files: ["**/internal/transport/**", "!$test"]
          deny: [{pkg: krawl/internal, desc: "see the layers in docs/architecture.md"}]
          allow:
            - krawl/internal/service
            - krawl/internal/engine
            - krawl/internal/adapter
            - krawl/internal/text
            - krawl/internal/platform
        services:
          list-mode: lax
          files: ["**/internal/service/**", "!$test"]
          deny: [{pkg: krawl/internal, desc: "see the layers in docs/architecture.md"}]
          allow:
            - krawl/internal/service
            - krawl/internal/engine
            - krawl/internal/adapter
            - krawl/internal/text
            - krawl/internal/platform
        engine:
          list-mode: lax
          files: ["**/internal/engine/**", "!$test"]
          deny: [{pkg: krawl/internal, desc: "see the layers in docs/architecture.md"}]
          allow:
            - krawl/internal/engine
            - krawl/internal/adapter
            - krawl/internal/text
            - krawl/internal/platform
        adapters:
          list-mode: lax
          files: ["**/internal/adapter/**", "!$test"]
          deny: [{pkg: krawl/internal, desc: "see the layers in docs/architecture.md"}]
          allow:
            - krawl/internal/adapter
            - krawl/internal/text
            - krawl/internal/platform
        text:
          list-mode: lax
          files: ["**/internal/text/**", "!$test"]
          deny: [{pkg: krawl/internal, desc: "see the layers in docs/architecture.md"}]
          allow:
            - krawl/internal/text
            - krawl/internal/platform
        platform:
          list-mode: lax
          files: ["**/internal/platform/**", "!$test"]
          deny: [{pkg: krawl/internal, desc: "see the layers in docs/architecture.md"}]
          allow:
            - krawl/internal/platform
        no-database:
          files: ["**/internal/engine/**", "**/internal/adapter/**", "**/internal/text/**"]
          deny:
            - {pkg: krawl/internal/platform/store, desc: only services know the database}
            - {pkg: krawl/internal/platform/queue, desc: only services know the database}
        river:
          files: ["$all", "!**/internal/platform/queue/**"]
          deny: [{pkg: github.com/riverqueue, desc: only the package queue uses River}]
        public:
          files: ["**/client/*.go", "**/webhook/*.go", "!**/internal/**", "!$test"]
          allow: [$gostd, krawl/webhook]
    gocognit:
      min-complexity: 30
    lll:
      line-length: 120
      tab-width: 2
    modernize:
      disable: [stringsbuilder] # it cannot tell a few short strings from many
  exclusions:
    presets:
      - std-error-handling
    rules:
      - path: internal/text/lang/ # word lists of other languages
        linters: [misspell]
      - source: '`(json|query|path|header|form):"' # a struct tag cannot be wrapped
        linters: [lll]
      - path: _test\.go
        linters: [gocognit]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
formatters:
  enable:
    - gofmt
    - goimports
  settings:
    goimports:
      local-prefixes: [krawl]
