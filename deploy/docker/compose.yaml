# Lapwing with PostgreSQL and automatic HTTPS. Copy env.example to .env and fill it in first.
services:
  lapwing:
    build:
      context: ../..
      dockerfile: deploy/docker/Dockerfile
    # As process 1, a command such as `restore` would ignore Ctrl-C.
    init: true
    env_file: .env
    environment:
      LAPWING_PUBLIC_URL: https://${DOMAIN:?Set DOMAIN in .env}
      LAPWING_SECRET: ${LAPWING_SECRET:?Set LAPWING_SECRET in .env}
      LAPWING_DATABASE_URL: postgres://lapwing:${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}@postgres/lapwing
      # Its port is not published, so only Caddy reaches it.
      LAPWING_TRUST_PROXY: uniquelocal
    volumes:
      - files:/data
    depends_on:
      postgres:
        condition: service_healthy
    healthcheck:
      test: ["CMD", "node", "-e", "fetch('http://127.0.0.1:3000/readyz').then((r) => process.exit(r.ok ? 0 : 1))"]
      interval: 30s
      start_period: 30s
    # Running jobs get 10 seconds, and are then handed back.
    stop_grace_period: 2m
    restart: unless-stopped

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: lapwing
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since the server that first sets up the database listens only on a socket.
      test: ["CMD", "pg_isready", "-h", "127.0.0.1", "-U", "lapwing"]
      interval: 5s
      start_period: 60s
    restart: unless-stopped

  caddy:
    image: caddy:2
    command: ["caddy", "reverse-proxy", "--from", "${DOMAIN}", "--to", "lapwing:3000"]
    ports:
      - "80:80"
      - "443:443"
    volumes:
      - certificates:/data
    restart: unless-stopped

volumes:
  files:
  database:
  certificates:
