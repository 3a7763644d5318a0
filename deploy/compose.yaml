# From the project's top folder: docker compose --file deploy/compose.yaml up --detach --build
name: shutbox

services:
  bot:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    env_file:
      - path: ../.env
        format: raw # or Compose would expand each $. It needs Compose 2.30
    environment:
      SHUTBOX_DATABASE: /data/shutbox.db
    volumes:
      - data:/data
    # Docker restarts on every exit code. After a fatal error the bot waits before it connects again.
    restart: unless-stopped
    read_only: true
    tmpfs:
      - /tmp
    cap_drop:
      - ALL
    logging:
      options:
        max-size: 10m
        max-file: "3"

volumes:
  data:
