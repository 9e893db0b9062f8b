# Once: docker compose run --rm newsecho keys create --scope admin
# Then: docker compose up
services:
  newsecho:
    build: .
    ports:
      - "127.0.0.1:8080:8080"
    volumes:
      - data:/data
    # Reaps Postgres's processes if it is killed.
    init: true
    # Requests in flight get 25 seconds, and then Postgres writes a checkpoint.
    stop_grace_period: 45s
    restart: unless-stopped

  # On Citus, as docs/scaling.md describes:
  # Once: docker compose run --rm on-citus keys create --scope admin
  # Then: docker compose up on-citus
  on-citus:
    profiles: [citus]
    build: .
    environment: &on-citus
      DATABASE_URL: postgres://postgres@coordinator/postgres?sslmode=disable
    networks: [default, cluster]
    ports:
      - "127.0.0.1:8080:8080"
    volumes:
      - index:/data
    depends_on:
      distribute: { condition: service_completed_successfully }
    stop_grace_period: 45s
    restart: unless-stopped

  distribute:
    profiles: [citus]
    build: .
    command: distribute
    environment: *on-citus
    networks: [cluster]
    depends_on:
      join: { condition: service_completed_successfully }

  join:
    profiles: [citus]
    image: &citus citusdata/citus:13.2.0
    command:
      - psql
      - --host=coordinator
      - --username=postgres
      - --command=SELECT citus_set_coordinator_host('coordinator', 5432), citus_add_node('worker-1', 5432), citus_add_node('worker-2', 5432)
    networks: [cluster]
    depends_on:
      coordinator: { condition: service_healthy }
      worker-1: { condition: service_healthy }
      worker-2: { condition: service_healthy }

  coordinator: &node
    profiles: [citus]
    image: *citus
    command: postgres -c wal_level=logical
    # The nodes trust each other, and only the services of this file can reach them.
    environment:
      POSTGRES_HOST_AUTH_METHOD: trust
    networks: [cluster]
    # Over TCP, since the first start has a passing server on the socket alone.
    healthcheck:
      test: pg_isready --host=127.0.0.1
      interval: 2s
      retries: 30
    volumes:
      - coordinator:/var/lib/postgresql/data
    restart: unless-stopped

  worker-1:
    <<: *node
    volumes:
      - worker-1:/var/lib/postgresql/data

  worker-2:
    <<: *node
    volumes:
      - worker-2:/var/lib/postgresql/data

networks:
  cluster:
    internal: true

volumes:
  data:
  index:
  coordinator:
  worker-1:
  worker-2:
