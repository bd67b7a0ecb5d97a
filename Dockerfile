# The image is one static binary. By default it is compiled here. With --build-arg BINARY=prebuilt it is
# taken from dist/plimsoll-<architecture> instead, and no base image is needed. See docs/install.md.
ARG BINARY=compiled

FROM rust:1.95-bookworm AS compiled
RUN apt-get update && apt-get install --yes --no-install-recommends curl python3 && rustup component add llvm-tools
WORKDIR /source
COPY Cargo.toml Cargo.lock ./
COPY src src
COPY examples examples
COPY scripts/dist scripts/dist
# Cargo refuses a manifest whose test target is missing, even if it is not built.
RUN mkdir -p tests/live && touch tests/live/main.rs && scripts/dist/build /plimsoll

FROM scratch AS prebuilt
ARG TARGETARCH
COPY --chmod=755 dist/plimsoll-${TARGETARCH} /plimsoll

FROM ${BINARY} AS binary

FROM scratch
LABEL org.opencontainers.image.title="plimsoll" \
      org.opencontainers.image.description="A Kubernetes admission webhook, file checker and cluster auditor" \
      org.opencontainers.image.licenses="Apache-2.0"
COPY --from=binary /plimsoll /plimsoll
COPY LICENSE /LICENSE
# Somewhere to generate certificates when it is run by hand. In a cluster it writes no file.
COPY --chown=65532:65532 certs/README.md /certs/
USER 65532:65532
EXPOSE 8443 8080
ENTRYPOINT ["/plimsoll"]
CMD ["serve", "--listen=:8443", "--cert-dir=/certs"]
