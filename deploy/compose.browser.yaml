# Adds Chromium, for pages that scripts draw:
#
#   docker compose -f deploy/compose.yaml -f deploy/compose.browser.yaml up -d
services:
  krawl:
    build:
      target: browser
    init: true # reaps the browser's processes
    healthcheck:
      test: [CMD, krawl, ready]
    environment:
      # Docker's default rules keep Chromium from making its own sandbox.
      KRAWL_BROWSER_NO_SANDBOX: "true"
    cap_drop: [ALL]
    security_opt: [no-new-privileges:true]
