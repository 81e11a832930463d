# Echogram on a Kafka of its own, with a schema registry, Prometheus and Grafana: see docs/docker.md.
# ECHOGRAM_TOKEN is the password of the API, of Kafka and of Grafana. Nothing has TLS, so every port
# is published on loopback only.
name: echogram

services:
  kafka:
    # Kafka's own server from Echogram's image, which guards it against losing a commit after a kill.
    build: .
    entrypoint: [java, -Xmx1g, -cp, /opt/echogram/lib/*, io.echogram.cli.broker.StandaloneBroker]
    command: [/etc/echogram/broker.properties]
    # The user of the apache/kafka image, so that a volume which that has written opens.
    user: "1000"
    ports:
      - 127.0.0.1:9092:9092
    configs:
      - { source: broker, target: /etc/echogram/broker.properties }
    volumes:
      - kafka:/var/lib/kafka/data
    stop_grace_period: 30s
    healthcheck:
      test: [CMD, bash, -c, "exec 3<>/dev/tcp/127.0.0.1/19092"]
      interval: 3s
      start_period: 2m

  schema-registry:
    image: confluentinc/cp-schema-registry:8.1.1
    depends_on:
      kafka: { condition: service_healthy }
    ports:
      - 127.0.0.1:8081:8081
    environment:
      SCHEMA_REGISTRY_HOST_NAME: schema-registry
      SCHEMA_REGISTRY_LISTENERS: http://0.0.0.0:8081
      SCHEMA_REGISTRY_KAFKASTORE_BOOTSTRAP_SERVERS: SASL_PLAINTEXT://kafka:19092
      SCHEMA_REGISTRY_KAFKASTORE_SECURITY_PROTOCOL: SASL_PLAINTEXT
      SCHEMA_REGISTRY_KAFKASTORE_SASL_MECHANISM: PLAIN
      SCHEMA_REGISTRY_KAFKASTORE_SASL_JAAS_CONFIG: >-
        org.apache.kafka.common.security.plain.PlainLoginModule required
        username="echogram" password="${ECHOGRAM_TOKEN}";
      SCHEMA_REGISTRY_KAFKASTORE_TOPIC_REPLICATION_FACTOR: 1
    healthcheck:
      test: [CMD, bash, -c, "exec 3<>/dev/tcp/127.0.0.1/8081"]
      interval: 3s
      start_period: 2m

  processor:
    build: .
    depends_on:
      kafka: { condition: service_healthy }
      schema-registry: { condition: service_healthy }
    command:
      - serve
      - --host=0.0.0.0
      - --advertised-url=http://processor:8080
      - --bootstrap-servers=kafka:19092
      - --kafka-config=/etc/echogram/client.properties
      - --schema-registry=http://schema-registry:8081
    environment:
      ECHOGRAM_TOKEN: ${ECHOGRAM_TOKEN:?set it as docs/docker.md shows}
    configs:
      - { source: client, target: /etc/echogram/client.properties }
    ports:
      - 127.0.0.1:8080:8080
    volumes:
      - processor:/data
    restart: on-failure
    # Time to commit and to leave the consumer group.
    stop_grace_period: 30s
    healthcheck:
      test: [CMD, curl, -fsS, "http://127.0.0.1:8080/health"]
      interval: 5s
      start_period: 2m

  prometheus:
    image: prom/prometheus:v3.5.0
    # It has no login, and any user of the host can reach a container's address. So it listens on
    # the loopback of Grafana's container.
    network_mode: service:grafana
    command:
      - --config.file=/etc/prometheus/prometheus.yml
      - --storage.tsdb.path=/prometheus
      - --web.listen-address=127.0.0.1:9090
    configs:
      - { source: token, target: /etc/prometheus/echogram-token }
    volumes:
      - ./docker/prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ./docker/alerts.yml:/etc/prometheus/alerts.yml:ro
      - prometheus:/prometheus

  grafana:
    image: grafana/grafana:12.3.1
    ports:
      - 127.0.0.1:3000:3000
    environment:
      GF_PLUGINS_PREINSTALL_SYNC: yesoreyeram-infinity-datasource@3.8.0
      GF_SECURITY_ADMIN_PASSWORD: ${ECHOGRAM_TOKEN}
      ECHOGRAM_TOKEN: ${ECHOGRAM_TOKEN}
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/provisioning/dashboards/echogram.json
    volumes:
      - ./docker/grafana/datasources:/etc/grafana/provisioning/datasources:ro
      - ./docker/grafana/dashboards:/etc/grafana/provisioning/dashboards:ro
      - grafana:/var/lib/grafana

configs:
  token:
    content: ${ECHOGRAM_TOKEN}
  client:
    content: |
      security.protocol=SASL_PLAINTEXT
      sasl.mechanism=PLAIN
      sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required username="echogram" password="${ECHOGRAM_TOKEN}";
  broker:
    content: |
      node.id=1
      process.roles=broker,controller
      log.dirs=/var/lib/kafka/data
      controller.quorum.voters=1@localhost:9093
      controller.listener.names=CONTROLLER
      # A client is sent on to the advertised address, which differs inside and outside Docker.
      listeners=HOST://:9092,DOCKER://:19092,CONTROLLER://localhost:9093
      advertised.listeners=HOST://127.0.0.1:9092,DOCKER://kafka:19092
      listener.security.protocol.map=HOST:SASL_PLAINTEXT,DOCKER:SASL_PLAINTEXT,CONTROLLER:PLAINTEXT
      inter.broker.listener.name=DOCKER
      sasl.enabled.mechanisms=PLAIN
      sasl.mechanism.inter.broker.protocol=PLAIN
      listener.name.host.plain.sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required user_echogram="${ECHOGRAM_TOKEN}";
      listener.name.docker.plain.sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required user_echogram="${ECHOGRAM_TOKEN}" username="echogram" password="${ECHOGRAM_TOKEN}";
      # With the default of three replicas, one broker could commit no transaction.
      offsets.topic.replication.factor=1
      transaction.state.log.replication.factor=1
      transaction.state.log.min.isr=1
      group.initial.rebalance.delay.ms=0
      # Echogram creates its topics itself, with the retention that they need.
      auto.create.topics.enable=false

volumes:
  kafka:
  processor:
  prometheus:
  grafana:
