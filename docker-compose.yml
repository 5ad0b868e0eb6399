# Eligo on one Docker host. See docs/deployment.md: it needs a .env file and a first key.
name: eligo

x-settings: &settings
  ELIGO_DATABASE_URL: postgresql://eligo:${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}@postgres:5432/eligo
  ELIGO_BROKER_URL: redis://:${REDIS_PASSWORD:?Set REDIS_PASSWORD in .env}@redis:6379/0
  ELIGO_ALLOWED_HOSTS: ${ELIGO_ALLOWED_HOSTS:-}
  ELIGO_CALLBACK_HOSTS: ${ELIGO_CALLBACK_HOSTS:-}
  ELIGO_RETENTION_DAYS: ${ELIGO_RETENTION_DAYS:-0}
  ELIGO_SECOND_READER_URL: ${ELIGO_SECOND_READER_URL:-}
  ELIGO_SECOND_READER_MODEL: ${ELIGO_SECOND_READER_MODEL:-}
  ELIGO_SECOND_READER_KEY: ${ELIGO_SECOND_READER_KEY:-}
  ELIGO_SECOND_READER_BELOW: ${ELIGO_SECOND_READER_BELOW:-}
  ELIGO_LOG_FORMAT: json

x-eligo: &eligo
  build:
    context: .
    dockerfile: deploy/Dockerfile
  init: true
  environment: *settings
  restart: unless-stopped
  depends_on:
    migrate:
      condition: service_completed_successfully
    redis:
      condition: service_healthy

x-worker: &worker
  <<: *eligo
  # Longer than ELIGO_DRAIN_SECONDS, so that a worker hands its steps back before it is killed.
  stop_grace_period: 35s
  healthcheck:
    test: [CMD, eligo, worker, --check]
    interval: 30s
    start_period: 60s

services:
  gateway:
    <<: *eligo
    command: [eligo, gateway, --host, 0.0.0.0, --port, "8000"]
    ports:
      - ${ELIGO_LISTEN:-127.0.0.1:8000}:8000
    healthcheck:
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 10s
      start_period: 20s

  worker-interactive:
    <<: *worker
    command: [eligo, worker, --queues, interactive]

  worker-bulk:
    <<: *worker
    command: [eligo, worker, --queues, "bulk,interactive"]
    deploy:
      replicas: 2

  worker-heavy:
    <<: *worker
    build:
      context: .
      dockerfile: deploy/Dockerfile
      args:
        EXTRAS: postgres,cohort,train
    command: [eligo, worker, --queues, heavy]

  migrate:
    <<: *eligo
    command: [eligo, migrate]
    restart: "no"
    depends_on:
      postgres:
        condition: service_healthy

  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: eligo
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, eligo]
      interval: 5s
      retries: 12

  # Redis keeps nothing on disk: the ledger knows what was queued.
  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?Set REDIS_PASSWORD in .env}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?Set REDIS_PASSWORD in .env}
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 5s
      retries: 12

volumes:
  postgres:
