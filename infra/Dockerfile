# Build from the repository's root: docker build -f infra/Dockerfile --target scorer .

# MinIO's makers no longer publish an image. This is conda-forge's build, which the tests run too.
FROM mambaorg/micromamba:1.5.8 AS conda
RUN micromamba create --yes --prefix /tmp/minio --override-channels --channel conda-forge --no-deps minio-server

FROM python:3.11.9-slim-bookworm AS store
COPY --from=conda /tmp/minio/bin/minio /usr/local/bin/minio
RUN useradd --create-home --uid 50000 minio && install -d -o minio /store /store/models
USER minio
CMD ["minio", "server", "/store"]

FROM python:3.11.9-slim-bookworm AS base
RUN useradd --create-home --uid 50000 sasgrade && install -d -o sasgrade /data
COPY pyproject.toml README.md LICENSE infra/constraints.txt /src/
COPY sasgrade_core /src/sasgrade_core
COPY jobs /src/jobs
COPY dags /src/dags

# No Spark, Airflow or Java.
FROM base AS scorer
RUN pip install --no-cache-dir --constraint /src/constraints.txt "/src[serve,parquet,spacy]"
USER sasgrade
ENTRYPOINT ["sasgrade"]

# One image for Airflow and Spark, so that driver and executors have the same Python and packages.
FROM base AS builder
RUN apt-get update && apt-get install -y --no-install-recommends openjdk-17-jre-headless procps \
    && rm -rf /var/lib/apt/lists/*
RUN pip install --no-cache-dir --constraint /src/constraints.txt "/src[connect,airflow,openlineage,torch,mlflow,spacy,postgres]"
USER sasgrade
ENV AIRFLOW_HOME=/data/airflow AIRFLOW__CORE__DAGS_FOLDER=/src/dags AIRFLOW__CORE__LOAD_EXAMPLES=false
