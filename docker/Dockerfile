# From the root of the source: docker build -f docker/Dockerfile -t drover .

FROM debian:12-slim AS build
COPY . /source
RUN /source/dev package --no-viewer

FROM debian:12-slim
COPY --from=build /source/build/packages/drover_*.deb /tmp/
RUN apt-get update \
    && apt-get install -y --no-install-recommends /tmp/drover_*.deb \
    && apt-get clean \
    && rm -rf /tmp/*.deb /var/lib/apt/lists/* \
    && useradd --uid 10001 --no-create-home --shell /usr/sbin/nologin drover \
    && install -d -o drover /var/lib/drover
COPY docker/healthcheck.sh /usr/local/bin/drover-healthcheck

USER 10001
# The server's key and scripts' storage are then in /var/lib/drover, and last if that is a volume.
ENV DROVER_BIND=0.0.0.0 DROVER_ADMIN_BIND=0.0.0.0 XDG_STATE_HOME=/var/lib
EXPOSE 7777/udp 7777/tcp 7778/tcp
HEALTHCHECK --interval=10s --timeout=3s --start-period=10s CMD ["drover-healthcheck"]
ENTRYPOINT ["drover"]
CMD ["serve"]
