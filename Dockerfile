# See docs/install.md.
FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo build --release --locked --package oblivio-cli

FROM debian:bookworm-slim
RUN apt-get update \
 && apt-get install --yes --no-install-recommends ca-certificates \
 && rm -rf /var/lib/apt/lists/* \
 && useradd --system --uid 10001 --create-home --home-dir /var/lib/oblivio oblivio
COPY --from=build /source/target/release/oblivio /usr/local/bin/
USER 10001
# The policy goes here and, unless it says otherwise, so does the state.
WORKDIR /var/lib/oblivio
EXPOSE 8080
ENTRYPOINT ["oblivio"]
CMD ["serve", "--listen", "0.0.0.0:8080"]
