# From the repository's root: docker build -f deploy/Dockerfile -t krawl .
# With --target offline, the image holds the local models, and downloads nothing.
# With --target browser, it holds Chromium.
FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY client client
COPY cmd cmd
COPY internal internal
COPY webhook webhook
RUN CGO_ENABLED=0 go build -trimpath -ldflags "-s -w" -o /krawl ./cmd/krawl

FROM build AS models
RUN /krawl models pull --models-dir /models

FROM alpine:3.22 AS base
RUN adduser -D -u 10001 -h /data krawl
COPY --from=build /krawl /usr/local/bin/krawl
USER 10001
WORKDIR /data
VOLUME /data
# The models and the document index stay in the volume, for any user id and with a read-only root file system.
ENV XDG_CACHE_HOME=/data/.cache
# Beyond loopback the server needs a key: set KRAWL_API_KEY.
ENV KRAWL_ADDR=0.0.0.0:8080
EXPOSE 8080
# The check follows KRAWL_ADDR, or the --addr in the container's command.
HEALTHCHECK CMD ["krawl", "ready", "--pid", "1"]
ENTRYPOINT ["krawl"]
CMD ["serve"]

FROM base AS offline
COPY --from=models /models /usr/share/krawl/models
ENV KRAWL_MODELS_DIR=/usr/share/krawl/models

FROM base AS browser
USER root
RUN apk add --no-cache chromium font-noto font-noto-cjk
USER 10001

# The last stage is the default one.
FROM base
