# Airflow on PostgreSQL, a Spark cluster, MinIO for the workspace and the registry, and the scorer.
# Every secret comes from the environment or infra/.env, and none has a default. PostgreSQL's goes into a URL,
# so keep to letters and digits:
#
#   for name in POSTGRES_PASSWORD MINIO_PASSWORD AIRFLOW_PASSWORD AIRFLOW_SECRET SASGRADE_TOKEN; do
#     echo "$name=$(openssl rand -hex 32)"
#   done > infra/.env
#   docker compose --file infra/compose.yaml up --build
#
# The variables of docs/refreshing.md can go into that file too. infra/profiles, or the folder in PROFILES_FOLDER, is
# /profiles in the containers. SASGRADE_MODEL names what the scorer serves.
name: sasgrade

x-store: &store
  SASGRADE_REGISTRY: ${SASGRADE_REGISTRY:-s3://models/registry}
  AWS_ENDPOINT_URL: http://minio:9000
  AWS_ALLOW_HTTP: "true"
  AWS_REGION: us-east-1
  AWS_ACCESS_KEY_ID: sasgrade
  AWS_SECRET_ACCESS_KEY: ${MINIO_PASSWORD:?set MINIO_PASSWORD}

# airflow-init builds this image, and the others wait for it.
x-builder: &builder
  image: sasgrade-builder:local
  pull_policy: never
  init: true
  restart: unless-stopped
  volumes:
    - data:/data
    - ${PROFILES_FOLDER:-./profiles}:/profiles:ro
  depends_on: &after-init
    airflow-init: {condition: service_completed_successfully}

x-airflow: &airflow
  <<: *builder
  environment: &airflow-environment
    <<: *store
    SASGRADE_WORKSPACE: ${SASGRADE_WORKSPACE:-s3://models/workspace}
    # Each of these is passed on only if it is set.
    SASGRADE_PROFILES:
    SASGRADE_CONTACT:
    SASGRADE_REFRESH_SCHEDULE:
    SASGRADE_POKE_SECONDS:
    SASGRADE_WATCH_HOURS:
    SASGRADE_STALE_DAYS:
    SASGRADE_COURSES:
    SASGRADE_COURSES_SCHEDULE:
    SASGRADE_BATCHES:
    SASGRADE_SCORES:
    SASGRADE_BATCHES_SCHEDULE:
    SASGRADE_SCORING_MASTER:
    SASGRADE_ALERT_URL:
    SASGRADE_RETRIES:
    SASGRADE_TIMEOUT_HOURS:
    SASGRADE_RETENTION_DAYS:
    SASGRADE_DELETE_VERSIONS:
    SASGRADE_LAUNCHER:
    SASGRADE_APPLICATION:
    AIRFLOW__OPENLINEAGE__TRANSPORT:
    HF_HOME: /data/huggingface
    AIRFLOW__DATABASE__SQL_ALCHEMY_CONN: postgresql+psycopg2://airflow:${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD}@postgres/airflow
    AIRFLOW__CORE__EXECUTOR: LocalExecutor
    AIRFLOW__CORE__PARALLELISM: "4"
    AIRFLOW__CORE__EXECUTION_API_SERVER_URL: http://airflow-api:8080/execution/
    AIRFLOW__CORE__SIMPLE_AUTH_MANAGER_PASSWORDS_FILE: /data/airflow/passwords.json
    AIRFLOW__API__BASE_URL: http://localhost:8080
    AIRFLOW__API__SECRET_KEY: ${AIRFLOW_SECRET:?set AIRFLOW_SECRET}
    AIRFLOW__API_AUTH__JWT_SECRET: ${AIRFLOW_SECRET:?set AIRFLOW_SECRET}
    AIRFLOW_CONN_SPARK_DEFAULT: '{"conn_type": "spark", "host": "spark://spark-master", "port": 7077}'

x-patience: &patience {interval: 15s, timeout: 30s, retries: 8, start_period: 30s}

services:
  postgres:
    image: postgres:16.4-bookworm
    restart: unless-stopped
    environment:
      POSTGRES_USER: airflow
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD}
    volumes: [postgres:/var/lib/postgresql/data]
    # Over TCP, because the server that first sets up the database answers on its socket, and then stops.
    healthcheck: {test: [CMD, pg_isready, -h, 127.0.0.1, -U, airflow], interval: 5s, retries: 20}

  minio:
    build: {context: .., dockerfile: infra/Dockerfile, target: store}
    image: sasgrade-store:local
    pull_policy: build
    restart: unless-stopped
    environment:
      MINIO_ROOT_USER: sasgrade
      MINIO_ROOT_PASSWORD: ${MINIO_PASSWORD:?set MINIO_PASSWORD}
      MINIO_BROWSER: "off"
      MINIO_UPDATE: "off"
    volumes: [minio:/store]
    ports: ["127.0.0.1:9000:9000"]
    healthcheck:
      <<: *patience
      test: [CMD, python, -c, "import urllib.request as web; web.urlopen('http://127.0.0.1:9000/minio/health/cluster')"]

  spark-master:
    <<: *builder
    command: [spark-class, org.apache.spark.deploy.master.Master, --host, spark-master]

  # Executors read and write the workspace themselves, so they need the store's credentials.
  spark-worker:
    <<: *builder
    command: [spark-class, org.apache.spark.deploy.worker.Worker, --work-dir, /tmp/spark, "spark://spark-master:7077"]
    environment: *store
    deploy: {replicas: 2}

  airflow-init:
    <<: *builder
    build: {context: .., dockerfile: infra/Dockerfile, target: builder}
    pull_policy: build
    restart: "no"
    depends_on:
      postgres: {condition: service_healthy}
      minio: {condition: service_healthy}
    environment:
      <<: *airflow-environment
      AIRFLOW_PASSWORD: ${AIRFLOW_PASSWORD:?set AIRFLOW_PASSWORD}
    command:
      - sh
      - -c
      - >-
        airflow db migrate && umask 077 &&
        python -c 'import json, os; print(json.dumps({"admin": os.environ["AIRFLOW_PASSWORD"]}))'
        > /data/airflow/passwords.json

  airflow-api:
    <<: *airflow
    command: [airflow, api-server]
    ports: ["127.0.0.1:8080:8080"]
    healthcheck:
      <<: *patience
      test: [CMD, python, -c, "import urllib.request as web; web.urlopen('http://127.0.0.1:8080/api/v2/monitor/health')"]

  # Its tasks report to the API server, so it must not start any before that answers.
  airflow-scheduler:
    <<: *airflow
    command: [airflow, scheduler, --skip-serve-logs]
    depends_on:
      <<: *after-init
      airflow-api: {condition: service_healthy}
    healthcheck:
      <<: *patience
      test: [CMD, airflow, jobs, check, --job-type, SchedulerJob, --local]

  airflow-dags:
    <<: *airflow
    command: [airflow, dag-processor]
    healthcheck:
      <<: *patience
      test: [CMD, airflow, jobs, check, --job-type, DagProcessorJob, --local]

  # It restarts until the model has been published.
  scorer:
    build: {context: .., dockerfile: infra/Dockerfile, target: scorer}
    image: sasgrade-scorer:local
    pull_policy: build
    command: [serve, --model, "${SASGRADE_MODEL:-demo}", --host, 0.0.0.0]
    restart: unless-stopped
    depends_on:
      minio: {condition: service_healthy}
    environment:
      <<: *store
      SASGRADE_TOKEN: ${SASGRADE_TOKEN:?set SASGRADE_TOKEN}
    ports: ["127.0.0.1:8000:8000"]

volumes:
  data:
  minio:
  postgres:
