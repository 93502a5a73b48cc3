# scripts/setup may install Node and Rust in these two places.
export PATH := $(CURDIR)/.tools/node/bin:$(or $(CARGO_HOME),$(HOME)/.cargo)/bin:$(PATH)

LINTERS := .tools/lint/bin
PYTHON_SOURCE := $(wildcard skills/*/scripts/*.py tests/bench/*.py scripts/*.py) $(shell grep -ls '^.!.*python' scripts/*)
SHELL_SOURCE := .ci/run tests/interop/fuzz.sh $(shell grep -ls '^.!.*bash' scripts/*)

.PHONY: help run dev test soak fuzz lint bindings docs bench package interop-tools interop accuracy
.NOTPARALLEL:

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z]+:.*## / { printf "make %-9s %s\n", $$1, $$2 }' Makefile

run: ## Build and start the app, installing what is missing
	@scripts/setup run
	cargo build --locked --bins
	cargo run --locked --bin skillyard-app

dev: ## Start the app, reloading it when the source changes
	@scripts/setup run
	npm --prefix ui run tauri -- dev

test: ## Run the Rust, UI and real-window tests
	@scripts/setup test
	cargo test --workspace --locked
ifdef SKILLYARD_CORPUS
	cargo test --workspace --locked --test cli --test matching -- --ignored the_corpus --skip by_meaning
endif
	npm --prefix ui test
	npm --prefix ui run test:window

lint: ## Check the format, lints and types of all source
	@scripts/setup lint
	cargo fmt --all --check
	cargo clippy --workspace --all-targets --locked -- -D warnings
	npm --prefix ui run lint
	npm --prefix ui run typecheck
	$(LINTERS)/ruff check --no-cache --config scripts/ruff.toml $(PYTHON_SOURCE)
	$(LINTERS)/ruff format --check --no-cache --config scripts/ruff.toml $(PYTHON_SOURCE)
	$(LINTERS)/mypy --strict --scripts-are-modules --cache-dir .tools/mypy-cache $(PYTHON_SOURCE)
	$(LINTERS)/shellcheck $(SHELL_SOURCE)

bindings: ## Generate the UI's TypeScript bindings from the Rust types
	@scripts/setup run
	UPDATE_BINDINGS=1 cargo test --workspace --test bindings

docs: ## Generate docs/reference/cli.md from the command line's help
	@scripts/setup run
	UPDATE_DOCS=1 cargo test --workspace --lib the_reference_is_up_to_date

bench: ## Measure a release build against its targets and peers; ROWS="add find" for some (needs SKILLYARD_CORPUS)
	@scripts/setup test
	@scripts/setup interop
	@scripts/install-rivals .tools/rivals
	@scripts/install-agents .tools/agents
	cargo build --locked --release --bins
	@unshare --map-root-user --net sh -c 'ip link set lo up && exec python3 -B tests/bench/run.py $(ROWS)'

package: ## Build this system's package, in target/release/bundle
	@scripts/setup run
	npm --prefix ui run build
	npm --prefix ui run tauri -- build

interop-tools:
	@scripts/setup lint
	@scripts/setup interop
	@scripts/install-rivals .tools/rivals
	@scripts/install-agents .tools/agents
	@scripts/install-mcp .tools/mcp
	@scripts/install-conda seaweedfs=4.18 .tools/s3
	@scripts/install-conda actionlint=1.7.12 .tools/actionlint
	@scripts/install-model .tools/model

interop: interop-tools ## Test against real agents, other skill managers and the sentence model (Linux x64; needs micromamba)
	.tools/actionlint/bin/actionlint -shellcheck $(LINTERS)/shellcheck
	SKILLYARD_TOOLS="$(CURDIR)/.tools" cargo test --workspace --locked --test interop --test matching -- --ignored --test-threads=2 \
		--skip $(if $(SKILLYARD_CORPUS),on_the_corpus,the_corpus)

accuracy: ## Print how often matching finds the right skill (needs SKILLYARD_CORPUS)
	@scripts/setup run
	@scripts/install-model .tools/model
	SKILLYARD_TOOLS="$(CURDIR)/.tools" cargo test --workspace --locked --test matching on_the_corpus -- --include-ignored --nocapture --test-threads=1

soak: ## Run the tests of faults at full length (Linux; over an hour)
	@scripts/setup test
	SKILLYARD_SOAK=1 cargo test --workspace --locked --test cli faults::
	SKILLYARD_SOAK=1 cargo test --workspace --locked --lib tests::model

fuzz: ## Fuzz each parser of our own for 90 seconds (installs nightly Rust and cargo-fuzz)
	@scripts/setup run
	scripts/fuzz
