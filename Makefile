CARGO ?= cargo
NPM ?= npm
BUILT := $(or $(CARGO_TARGET_DIR),target)
TABLES := data/shift-2x5.ptab data/eight.ptab
SOURCES := Cargo.toml Cargo.lock $(shell find src gen lookup cli -type f)

# The browser for the page's tests. Set it to use one that is not on the PATH.
CHROMIUM ?= $(shell for name in chromium chromium-browser google-chrome; do command -v $$name && break; done)

FIREFOX ?= $(shell for name in firefox-esr firefox; do command -v $$name && break; done)
PYTHON ?= python3
# The Python package's tools, and the package itself once it is built.
VENV := $(abspath $(BUILT))/venv

# A folder with a cargo that can build for the browser, if the one on the PATH cannot.
WASM_BIN ?=
WASM := wasm32-unknown-unknown
WITH_WASM := $(if $(WASM_BIN),PATH=$(WASM_BIN):$$PATH) RUSTFLAGS="-C target-feature=+simd128"
HAS_WASM = test -d "$$($(WITH_WASM) rustc --print target-libdir --target $(WASM))"
SITE := $(BUILT)/site/permtable.html

.PHONY: tables site test test-rust test-browser test-site test-python lint bench install clean help

tables: $(BUILT)/release/gen $(TABLES) ## Build the programs, and fill data/ with tables

$(BUILT)/release/gen: $(SOURCES)
	$(CARGO) build --release --locked
	@touch $@

data/%.ptab: $(BUILT)/release/gen
	$< $* --dir data --force

site: node_modules ## Put the whole page in one file, target/site/permtable.html
	@$(HAS_WASM) || { echo "The page needs Rust's $(WASM) target: rustup target add $(WASM)"; exit 1; }
	$(WITH_WASM) cargo build --release --locked --manifest-path site/Cargo.toml --target $(WASM) --target-dir $(BUILT)/site
	node site/build.js $(BUILT)/site/$(WASM)/release/permtable_site.wasm $(SITE)

test: test-rust test-browser test-site test-python ## Run the tests; some need Chromium and npm, or Python

test-rust:
	$(CARGO) test --locked

ifeq ($(and $(CHROMIUM),$(shell command -v $(NPM))),)
test-browser test-site: test-rust
	@echo "The browser tests were NOT run: they need npm, and Chromium on the PATH or in CHROMIUM."
	@test -z "$(REQUIRE_ALL)"
else
test-browser: test-rust node_modules
	LOOKUP=$(abspath $(BUILT)/debug/lookup) CHROMIUM=$(CHROMIUM) FIREFOX=$(FIREFOX) $(NPM) test

test-site: node_modules
	@if $(HAS_WASM); then \
		$(MAKE) site && SITE=$(abspath $(SITE)) CHROMIUM=$(CHROMIUM) FIREFOX=$(FIREFOX) $(NPM) test; \
	else \
		echo "The page of one file was NOT tested: it needs Rust's $(WASM) target."; test -z "$(REQUIRE_ALL)"; \
	fi
endif

ifeq ($(shell $(PYTHON) -c 'import ensurepip, sys; print(sys.version_info >= (3, 10))' 2>/dev/null),True)
test-python: $(VENV)/ready
	CARGO_TARGET_DIR=$(abspath $(BUILT))/python $(VENV)/bin/pip install --quiet --no-deps --force-reinstall ./python
	$(VENV)/bin/pytest --quiet python/tests
else
test-python:
	@echo "The Python tests were NOT run: they need Python 3.10 or later with venv, on the PATH or in PYTHON."
	@test -z "$(REQUIRE_ALL)"
endif

$(VENV)/ready: python/requirements-dev.txt
	$(PYTHON) -m venv $(VENV)
	$(VENV)/bin/pip install --quiet --requirement $<
	@touch $@

lint: node_modules $(VENV)/ready ## Check formatting, lints, types and the API's docs
	$(CARGO) fmt --check
	$(CARGO) fmt --check --manifest-path fuzz/Cargo.toml
	$(CARGO) clippy --locked --all-targets -- -D warnings
	$(CARGO) clippy --locked --no-default-features -- -D warnings
	$(CARGO) clippy --locked --manifest-path fuzz/Cargo.toml --target-dir $(BUILT) -- -D warnings
	RUSTDOCFLAGS="-D warnings" $(CARGO) doc --locked --no-deps --no-default-features
	$(CARGO) fmt --check --manifest-path site/Cargo.toml
	$(CARGO) clippy --locked --manifest-path site/Cargo.toml --target-dir $(BUILT) -- -D warnings
	$(NPM) run lint
	$(CARGO) fmt --check --manifest-path python/Cargo.toml
	$(CARGO) clippy --locked --manifest-path python/Cargo.toml --target-dir $(BUILT) -- -D warnings
	cd python && $(VENV)/bin/ruff check && $(VENV)/bin/ruff format --check && $(VENV)/bin/mypy

node_modules: package-lock.json
	$(NPM) ci --no-audit --no-fund
	@touch $@

bench: ## Time the programs; docs/performance.md explains the settings for peers
	$(CARGO) bench --locked --bench speed

install: ## Install gen and lookup in Cargo's bin folder
	$(CARGO) install --locked --path .

clean: ## Remove all that was built
	$(CARGO) clean
	rm -rf node_modules fuzz/target python/target data/*.ptab

help: ## List these targets
	@sed -n 's/^\([a-z]*\):.*## /\1\t/p' Makefile | expand -t 10
