version: 2
project_name: krawl

builds:
  - main: ./cmd/krawl
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X krawl/internal/platform/version.packaged={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files: [LICENSE, README.md, docs]

nfpms:
  - formats: [deb]
    maintainer: Krawl
    description: A research service with cited reports, change alerts and signed webhooks
    license: MIT
    section: web
    recommends: [ca-certificates]
    contents:
      - src: deploy/krawl.service
        dst: /usr/lib/systemd/system/krawl.service
      - src: deploy/krawl.env
        dst: /etc/krawl/krawl.env
        type: config|noreplace
        file_info:
          mode: 0600
      - src: docs
        dst: /usr/share/doc/krawl
        type: tree
      - src: LICENSE
        dst: /usr/share/doc/krawl/copyright

# It builds the packages into dist, and publishes nothing.
release:
  disable: true
