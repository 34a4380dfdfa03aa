PYTHON ?= python3
SHARED ?= ../shared
BIN := .venv/bin
APT := scripts/debian-packages
DECKS := gnome-cards-data librsvg2-bin
FONTS := fonts-cabin fonts-crosextra-caladea fonts-crosextra-carlito fonts-dejavu fonts-freefont-ttf fonts-karla \
	fonts-lato fonts-league-spartan fonts-liberation fonts-linuxlibertine fonts-oldstandard fonts-open-sans \
	fonts-paratype fonts-play fonts-quicksand fonts-roboto-slab fonts-sil-charis fonts-urw-base35 fonts-vollkorn
UNSEEN_FONTS := fonts-cantarell fonts-comfortaa fonts-dseg fonts-inter
ON_A_PI := $(shell grep -qs "Raspberry Pi" /proc/device-tree/model && echo yes)
SCRATCH_SYSTEMS := mmdebstrap debian-archive-keyring qemu-user-static qemu-system-x86 openssh-client e2fsprogs
OTHER_SYSTEMS := wine wine64 binutils-mingw-w64-x86-64 firefox-esr webkit2gtk-driver xvfb
# The rules, the table and the pages that need no browser.
QUICK := tests/companion/games/*/test_rul*.py tests/companion/games/test_conformance.py tests/companion/table \
	tests/web/test_hosts.py tests/web/test_pages.py tests/test_docs.py
# Bookworm's. Some packages ask for a later 3.11.
OLDEST_PYTHON := 3.11.2
AVR := gcc-avr avr-libc avrdude

.PHONY: run flash quick lint test test-firmware emulator browser broker accept film animation train constraints

run: .venv/has-run
	$(BIN)/companion serve --open --stay $(ARGS)

flash: .venv/has-run
	$(APT) $(AVR)
	$(BIN)/companion hardware flash $(ARGS)

quick: .venv/has-test
	$(BIN)/ruff check .
	$(BIN)/pytest -n 2 --quiet $(QUICK)

lint: .venv/has-test tests/web/node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	tests/web/node_modules/.bin/eslint --config tests/web/eslint.config.mjs web companion tests/firmware/*.js

test: lint emulator browser broker
	$(APT) poppler-utils
	command -v systemd-analyze >/dev/null || $(APT) systemd
	$(BIN)/pytest -n 2 --dist worksteal

test-firmware: .venv/has-test emulator
	$(BIN)/pytest -n 2 tests/firmware

# The Arduino core is there for its two bootloaders, which the tests flash through.
emulator: tests/firmware/node_modules
	$(APT) $(AVR) arduino-core-avr

browser: tests/web/node_modules
	command -v chromium >/dev/null || $(APT) chromium fonts-dejavu-core

# The tests start their own. Debian's package also sets one running as a service, which nobody has asked for.
broker:
	PATH="$$PATH:/usr/sbin" command -v mosquitto >/dev/null || { $(APT) mosquitto && scripts/debian-service-off mosquitto; }

%/node_modules: %/package.json
	command -v npm >/dev/null || $(APT) nodejs npm
	cd $* && npm install --silent --no-package-lock --no-audit --no-fund
	touch $@

accept: export COMPANION = $(abspath $(BIN))/companion
# PART names one file of tests/accept, such as PART=bench.
accept: .venv/has-test emulator browser broker
	$(APT) $(DECKS) $(UNSEEN_FONTS) $(SCRATCH_SYSTEMS) $(OTHER_SYSTEMS)
	SHARED=$(SHARED) $(BIN)/pytest -m accept -v -rPx $(if $(PART),tests/accept/test_$(PART).py) $(ARGS)

film: .venv/has-test
	$(BIN)/python -m tests.accept.film $(GAME) $(or $(SEED),1) "$(or $(OUT),film.avi)"

animation: .venv/has-test browser
	$(BIN)/python -m tests.accept.animation docs/play/a-bomb.webp

train: .venv/has-train
	$(APT) $(DECKS) $(FONTS)
	$(BIN)/python -m vision.training.recipe
	$(BIN)/python -m vision.training.baseline

# After a change of dependencies. Run `make test` before you commit it.
constraints: | $(BIN)/pip
	rm -rf build/latest
	$(BIN)/pip install --quiet --target build/latest --python-version $(OLDEST_PYTHON) --only-binary :all: ".[test]"
	(echo "# The versions that were tested. \`make constraints\` writes this file."; \
		$(BIN)/pip freeze --path build/latest --exclude bomb-companion) >constraints.txt

# On a Pi, lgpio comes from apt, because PyPI has no wheel of it for every Python.
$(BIN)/pip:
	$(PYTHON) -c "import ensurepip" 2>/dev/null || $(APT) python3-venv
	$(if $(ON_A_PI),$(APT) python3-lgpio)
	$(PYTHON) -m venv $(if $(ON_A_PI),--system-site-packages) .venv

.venv/has-%: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".$(if $(filter run,$*),,[$*])"
	touch $@
