# docs/guides/operations.md says how to start this. Choose POSTGRES_PASSWORD in a file called .env beside it.
x-saydo: &saydo
  build: .
  init: true
  restart: unless-stopped
  stop_grace_period: 15s
  env_file: .env
  environment:
    DATABASE_URL: postgres://saydo@postgres/saydo
    PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
  depends_on:
    postgres:
      condition: service_healthy

services:
  saydo:
    <<: *saydo
    ports:
      - 127.0.0.1:3000:3000
    healthcheck:
      test:
        [CMD, node, -e, "fetch('http://127.0.0.1:3000/healthz').then((reply) => process.exit(+!reply.ok))"]
      interval: 30s
      start_period: 30s

  worker:
    <<: *saydo
    command: worker
    profiles: [workers]

  postgres:
    image: postgres:17-bookworm
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: saydo
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, saydo]
      interval: 5s
      retries: 12

volumes:
  postgres:
