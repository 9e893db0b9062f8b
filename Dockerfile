FROM rust:1.95-slim-bookworm AS build
WORKDIR /source
COPY . .
RUN apt-get update \
    && apt-get install --yes --no-install-recommends g++ make libssl-dev pkg-config \
    && cargo build --release --locked

FROM debian:bookworm-slim
# Postgres is here so that the image also runs alone, without DATABASE_URL.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates libssl3 postgresql-15 \
    && rm -rf /var/lib/apt/lists/* /var/lib/postgresql/15 /etc/ssl/private/* \
    && useradd --uid 10001 --create-home --home-dir /data newsecho
COPY --from=build /source/target/release/newsecho /usr/local/bin/newsecho
USER 10001
ENV NEWSECHO_LISTEN=0.0.0.0:8080 NEWSECHO_DATA_DIR=/data HF_HOME=/data/models
VOLUME /data
EXPOSE 8080
ENTRYPOINT ["newsecho"]
CMD ["serve"]
