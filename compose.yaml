# Voyager behind a TLS proxy. docs/deploying.md says what to put in .env.
name: voyager

x-logging: &logging
  driver: local  # It rotates, where Docker's default grows for ever.

x-voyager: &voyager
  build: .
  env_file: .env
  environment:
    VOYAGER_SITE_URL: ${VOYAGER_SITE_URL:?Set it in .env, as https://trips.example.com}
    # Docker's networks. Only the proxy can be reached from outside, and it replaces X-Forwarded-For.
    VOYAGER_TRUSTED_PROXIES: 10.0.0.0/8,172.16.0.0/12,192.168.0.0/16
    VOYAGER_DATA_DIR: /data
    DATABASE_URL: postgres://voyager:${POSTGRES_PASSWORD:?Set it in .env, in letters and digits}@postgres/voyager
    REDIS_URL: redis://redis:6379/0
  volumes:
    - data:/data  # Shared, so that every process has the same keys.
  depends_on:
    migrate: {condition: service_completed_successfully}
    redis: {condition: service_healthy}
  init: true
  restart: unless-stopped
  stop_grace_period: 60s
  logging: *logging

services:
  web-1: *voyager
  web-2: *voyager

  worker:
    <<: *voyager
    command: celery -A voyager --quiet worker --concurrency 2
    healthcheck: {disable: true}

  beat:  # Never more than one.
    <<: *voyager
    command: celery -A voyager --quiet beat
    healthcheck: {disable: true}

  migrate:
    <<: *voyager
    command: voyager migrate --no-input
    depends_on:
      postgres: {condition: service_healthy}
    healthcheck: {disable: true}
    restart: "no"

  proxy:
    image: caddy:2
    # Caddy would take a slash at the end of the address as the only path to serve.
    command:
      - sh
      - -c
      - VOYAGER_SITE_URL=$${VOYAGER_SITE_URL%/} exec caddy run --config /etc/caddy/Caddyfile
    environment:
      VOYAGER_SITE_URL: ${VOYAGER_SITE_URL}
      WEB_SERVERS: web-1:8000 web-2:8000
    ports: ["80:80", "443:443", "443:443/udp"]
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    restart: unless-stopped
    logging: *logging

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: voyager
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # By TCP, because during its first start it answers on its socket before it is ready.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, voyager]
      interval: 5s
      start_period: 60s
    shm_size: 256mb
    restart: unless-stopped
    stop_grace_period: 60s
    logging: *logging

  redis:
    image: redis:7
    command: redis-server --appendonly yes
    volumes:
      - redis:/data
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s
    restart: unless-stopped
    logging: *logging

volumes:
  data:
  postgres:
  redis:
  certificates:
