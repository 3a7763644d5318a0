# Build from the project's top folder: docker build --file deploy/Dockerfile --tag shutbox .
FROM python:3.13-slim AS build
WORKDIR /src
COPY pyproject.toml README.md requirements.lock ./
COPY bot bot
COPY cogs cogs
RUN python -m venv /opt/shutbox \
    && /opt/shutbox/bin/pip install --no-cache-dir --constraint requirements.lock .

FROM python:3.13-slim
RUN useradd --uid 10001 --no-create-home shutbox && install --directory --owner shutbox /data
COPY --from=build /opt/shutbox /opt/shutbox
ENV PATH=/opt/shutbox/bin:$PATH SHUTBOX_DATABASE=/data/shutbox.db
USER shutbox
WORKDIR /data
VOLUME /data
HEALTHCHECK --interval=30s --timeout=10s --start-period=2m CMD ["shutbox", "status"]
ENTRYPOINT ["shutbox"]
