# Krawl with PostgreSQL and a SearXNG of its own. Put three secrets in deploy/.env, then start it:
#
#   for name in KRAWL_API_KEY POSTGRES_PASSWORD SEARXNG_SECRET; do echo "$name=$(openssl rand -hex 24)"; done > deploy/.env
#   docker compose -f deploy/compose.yaml up -d
name: krawl

services:
  krawl:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    environment:
      KRAWL_API_KEY: ${KRAWL_API_KEY:?set it in deploy/.env}
      KRAWL_DB: postgres://krawl@postgres/krawl?sslmode=disable
      PGPASSWORD: ${POSTGRES_PASSWORD:?set it in deploy/.env}
      KRAWL_SEARXNG_URL: http://searxng:8080
      KRAWL_LOG_FORMAT: json
    volumes:
      - krawl:/data # the local models and the document index
    ports:
      - 127.0.0.1:8080:8080 # for a proxy that adds TLS
    depends_on:
      postgres:
        condition: service_healthy
      searxng:
        condition: service_started
    stop_grace_period: 30s
    restart: unless-stopped

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: krawl
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in deploy/.env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since the server that sets up a new volume listens on its socket alone.
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, krawl]
      interval: 2s
      retries: 30
    restart: unless-stopped

  searxng:
    # Its engines break as the sites behind them change, so move to a newer tag when searches start to fail.
    image: searxng/searxng:2026.8.22-9fea41204
    environment:
      SEARXNG_SECRET: ${SEARXNG_SECRET:?set it in deploy/.env}
    volumes:
      - ./searxng.yml:/etc/searxng/settings.yml:ro
    restart: unless-stopped

volumes:
  krawl:
  postgres:
