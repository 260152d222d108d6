# The service, two Scrapyd nodes and MongoDB on one machine. See docs/deployment.md.
x-webwatch: &webwatch
  build: .
  init: true
  restart: unless-stopped
  env_file: .env
  environment:
    MONGO_URI: mongodb://mongo:27017/webwatch
    SCRAPYD_BIND_ADDRESS: 0.0.0.0
    SCRAPYD_USERNAME: watch
    SCRAPYD_PASSWORD: ${SCRAPYD_PASSWORD:?set it in .env}
  depends_on:
    mongo:
      condition: service_healthy

x-node: &node
  <<: *webwatch
  # The node deploys the image's own code to itself, so the two never differ.
  command:
    - sh
    - -c
    - |
      mkdir -p eggs/webwatch &&
      (cd /source && scrapyd-deploy --build-egg /data/eggs/webwatch/1.egg) &&
      exec scrapyd --pidfile=

services:
  service:
    <<: *webwatch
    ports: ["127.0.0.1:8000:8000"]
    volumes: ["./data:/data"]
  node1: *node
  node2: *node
  mongo:
    image: mongo:8
    restart: unless-stopped
    volumes: ["mongo:/data/db"]
    healthcheck:
      test: [CMD, mongosh, --quiet, --eval, "db.adminCommand('ping')"]
      interval: 5s
      retries: 20

volumes:
  mongo:
