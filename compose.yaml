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

volumes:
  data:
