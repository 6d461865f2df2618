BIN := .venv/bin
SAMPLES := jobs/sasgrade_jobs/profiles/samples
DEV := pipeline,airflow,encoder,serve,dev
.PHONY: ready demo test test-stack lint bench airflow cluster

ready:  ## Build a model that is fit to grade with, from pretrained parts alone, and score sample answers
	@echo "This downloads two models from Hugging Face (460 MB), and Python packages that take 0.7 GB in .venv."
	@infra/setup.sh encoder,serve
	$(BIN)/sasgrade build --profile ready
	$(BIN)/sasgrade score $(SAMPLES)/answers.csv --model ready

demo:  ## Build the demo models, publish them, and score sample answers
	@infra/setup.sh pipeline
	$(BIN)/sasgrade build --profile demo
	$(BIN)/sasgrade score $(SAMPLES)/answers.csv --model demo
	$(BIN)/sasgrade build --profile demo-de
	$(BIN)/sasgrade score $(SAMPLES)/antworten.csv --model demo-de

test:  ## Run the tests that need no outside server
	@infra/setup.sh $(DEV)
	$(BIN)/pytest -m "not stack" --numprocesses auto --maxprocesses 4 --dist loadfile --no-loadscope-reorder

test-stack:  ## Install Chromium, MinIO, MLflow, llama.cpp, spaCy and PyTorch, and run the tests that use them, a scheduler or a cluster
	@infra/setup.sh $(DEV),spacy,stack,torch
	@infra/conda-package.sh conda --no-deps minio-server spacy-model-de_core_news_sm docker-compose
	@infra/conda-package.sh llama 'llama.cpp=*=cpu*'
	$(BIN)/pytest -m stack

lint:  ## Check style, types and import rules
	@infra/setup.sh $(DEV)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench:  ## Time each step beside its peer. Takes hours; RUNS=1 is quicker
	@infra/setup.sh pipeline,torch,serve,bench
	for name in grading_speed build_speed parse_speed svd_speed references service_load \
	  scoring_speed wordnet_speed scoring_scale spark_scoring scale; do \
	  $(BIN)/python -m benchmarks.speed.$$name || exit; \
	done

airflow:  ## Run Airflow on loopback, with the DAGs loaded. PORT=8080
	@infra/setup.sh pipeline,airflow
	@$(BIN)/python infra/local_stack.py airflow $(PORT)

cluster:  ## Run a Spark master and two workers on loopback. PORT=7077
	@infra/setup.sh pipeline
	@$(BIN)/python infra/local_stack.py cluster $(PORT)
