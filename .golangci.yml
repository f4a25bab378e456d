version: "2"
run:
  build-tags: [full, browser]
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - errorlint
    - gocritic
    - intrange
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
    modernize:
      disable: [stringsbuilder] # it cannot tell a few short strings from many
  exclusions:
    presets:
      - std-error-handling
    rules:
      - path: internal/words/ # word lists of other languages
        linters: [misspell]
issues:
  max-same-issues: 0
formatters:
  enable:
    - gofmt
    - goimports
  settings:
    goimports:
      local-prefixes: [krawl]
