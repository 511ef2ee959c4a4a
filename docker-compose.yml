# Run `opsgate compose` first. It writes each container's variables and files into .opsgate/compose/ (docs/guides/compose.md).
name: opsgate

x-confined: &confined
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ['no-new-privileges:true']
  restart: unless-stopped
  logging:
    driver: local

x-opsgate: &opsgate
  <<: *confined
  # Built once, by `provision`, and never fetched.
  image: opsgate:local
  pull_policy: never
  init: true
  networks: [default, bus]
  extra_hosts: ['host.docker.internal:host-gateway']

x-probing: &probing
  interval: 5s
  timeout: 5s
  retries: 3
  start_period: 60s

x-service: &service
  <<: *opsgate
  depends_on: &provisioned
    provision: { condition: service_completed_successfully }
    redis: { condition: service_healthy }
  healthcheck:
    <<: *probing
    test: [CMD, node, -e, "fetch('http://127.0.0.1:9464/readyz').then(({ ok }) => process.exit(ok ? 0 : 1))"]

services:
  ingest:
    <<: *service
    command: [serve, ingest]
    env_file: .opsgate/compose/ingest.env
    volumes: ['./.opsgate/compose/ingest:/etc/opsgate:ro,z']
    ports:
      - { host_ip: '${OPSGATE_HOST:-127.0.0.1}', published: '${OPSGATE_PORT:-8470}', target: 8470 }

  classifier:
    <<: *service
    command: [serve, classifier]
    env_file: .opsgate/compose/classifier.env
    volumes: ['./.opsgate/compose/classifier:/etc/opsgate:ro,z']

  query:
    <<: *service
    command: [serve, query]
    env_file: .opsgate/compose/query.env
    volumes: ['./.opsgate/compose/query:/etc/opsgate:ro,z']

  approval:
    <<: *service
    command: [serve, approval]
    env_file: .opsgate/compose/approval.env
    volumes: ['./.opsgate/compose/approval:/etc/opsgate:ro,z']

  audit:
    <<: *service
    command: [serve, audit]
    env_file: .opsgate/compose/audit.env
    volumes: ['./.opsgate/compose/audit:/etc/opsgate:ro,z', 'checkpoint:/var/lib/opsgate']
    networks: [default, bus, record]
    ports:
      - { host_ip: '${OPSGATE_HOST:-127.0.0.1}', published: '${OPSGATE_AUDIT_PORT:-8471}', target: 8471 }
    depends_on:
      <<: *provisioned
      postgres: { condition: service_healthy }

  # Creates the streams and consumers, which no service may do, and exits.
  provision:
    <<: *opsgate
    build: .
    pull_policy: build
    command: [provision]
    env_file: .opsgate/compose/provision.env
    volumes: ['./.opsgate/compose/provision:/etc/opsgate:ro,z']
    restart: 'no'
    depends_on:
      nats: { condition: service_healthy }

  # `docker compose run --rm operator <command>`. Only it is given OPSGATE_SECRET, and `up` does not start it.
  operator:
    <<: *opsgate
    profiles: [operator]
    command: [--help]
    env_file: .opsgate/compose/operator.env
    volumes: ['./.opsgate/compose/operator:/etc/opsgate:ro,z', 'checkpoint:/var/lib/opsgate']
    networks: [default, bus, record]
    restart: 'no'
    # What it prints can be a backup or a new key.
    logging:
      driver: none
    depends_on:
      nats: { condition: service_healthy }
      redis: { condition: service_healthy }
      postgres: { condition: service_healthy }

  # Its image has no user but root to own the volume. It keeps none of root's capabilities.
  nats:
    <<: *confined
    image: nats:2.15-alpine
    command: [nats-server, --config, /etc/opsgate/nats.conf]
    env_file: .opsgate/compose/nats.env
    volumes: ['./.opsgate/compose/nats:/etc/opsgate:ro,z', 'nats:/data']
    networks: [bus]
    healthcheck:
      <<: *probing
      test: [CMD, wget, -q, -O, /dev/null, 'http://127.0.0.1:8222/healthz']

  redis:
    <<: *confined
    image: redis:8-alpine
    user: redis
    command: [redis-server, /etc/opsgate/redis.conf]
    env_file: .opsgate/compose/redis.env
    volumes: ['./.opsgate/compose/redis:/etc/opsgate:ro,z', 'redis:/data']
    networks: [bus]
    healthcheck:
      <<: *probing
      test: [CMD, redis-cli, -e, -p, '6379', --user, opsgate-setup, ping]

  postgres:
    <<: *confined
    image: postgres:18-alpine
    user: postgres
    command: [postgres]
    env_file: .opsgate/compose/postgres.env
    volumes: ['./.opsgate/compose/postgres:/docker-entrypoint-initdb.d:ro,z', 'postgres:/var/lib/postgresql']
    tmpfs: [/tmp, '/var/run/postgresql:mode=1777']
    shm_size: 256m
    networks: [record]
    healthcheck:
      <<: *probing
      # Over TCP, because the server that runs the first-start script listens on its socket alone.
      test: [CMD, pg_isready, -h, 127.0.0.1, -p, '5432', -U, postgres]

  prometheus:
    <<: *confined
    profiles: [monitoring]
    image: prom/prometheus:v3.5.0
    command:
      - --config.file=/etc/opsgate/prometheus.yml
      - --storage.tsdb.path=/prometheus
      - --web.listen-address=0.0.0.0:9090
    env_file: .opsgate/compose/prometheus.env
    volumes: ['./.opsgate/compose/prometheus:/etc/opsgate:ro,z', 'prometheus:/prometheus']
    # It asks for no password, so it stays on loopback whatever OPSGATE_HOST is.
    ports:
      - { host_ip: 127.0.0.1, published: '${OPSGATE_PROMETHEUS_PORT:-9090}', target: 9090 }
    healthcheck:
      <<: *probing
      test: [CMD, wget, -q, -O, /dev/null, 'http://127.0.0.1:9090/-/ready']

  grafana:
    <<: *confined
    profiles: [monitoring]
    image: grafana/grafana:13.2.1
    env_file: .opsgate/compose/grafana.env
    environment:
      # An update unloads a bundled data source, and then cannot write its successor to a read-only file system.
      GF_PLUGINS_PREINSTALL_DISABLED: 'true'
      GF_ANALYTICS_REPORTING_ENABLED: 'false'
    volumes: ['./.opsgate/compose/grafana:/etc/grafana/provisioning:ro,z', 'grafana:/var/lib/grafana']
    ports:
      - { host_ip: '${OPSGATE_HOST:-127.0.0.1}', published: '${OPSGATE_GRAFANA_PORT:-3000}', target: 3000 }
    healthcheck:
      <<: *probing
      test: [CMD, wget, -q, -O, /dev/null, 'http://127.0.0.1:3000/api/health']

networks:
  bus: { internal: true }
  record: { internal: true }

volumes:
  nats:
  redis:
  postgres:
  checkpoint:
  prometheus:
  grafana:
