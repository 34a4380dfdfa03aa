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
AVR := gcc-avr avr-libc avrdude

.PHONY: run flash test test-firmware emulator browser accept train

run: .venv/has-run
	$(BIN)/companion serve --open --stay $(ARGS)

flash: .venv/has-run
	$(APT) $(AVR)
	$(BIN)/companion hardware flash $(ARGS)

test: .venv/has-test emulator browser
	$(APT) poppler-utils
	command -v systemd-analyze >/dev/null || $(APT) systemd
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest -n 2 --dist worksteal

test-firmware: .venv/has-test emulator
	$(BIN)/pytest -n 2 tests/firmware

# The Arduino core is there for its two bootloaders, which the tests flash through.
emulator: tests/firmware/node_modules
	$(APT) $(AVR) arduino-core-avr

browser: tests/web/node_modules
	command -v chromium >/dev/null || $(APT) chromium fonts-dejavu-core

%/node_modules: %/package.json
	command -v npm >/dev/null || $(APT) nodejs npm
	cd $* && npm install --silent --no-package-lock --no-audit --no-fund
	touch $@

accept: export COMPANION = $(abspath $(BIN))/companion
accept: .venv/has-test emulator browser
	$(APT) $(DECKS) $(UNSEEN_FONTS) $(SCRATCH_SYSTEMS)
	SHARED=$(SHARED) $(BIN)/pytest -m accept -v -rP $(ARGS)

# The lessons and seeds behind vision/weights. A reader learns from its finder's mistakes, so it comes after.
train: TRAIN = $(BIN)/python -m vision.training
train: .venv/has-train
	$(APT) $(DECKS) $(FONTS)
	$(TRAIN) finder --scenes 16000 --steps 8000 --seed 1
	$(TRAIN) reader --scenes 28000 --steps 9000 --seed 2
	$(TRAIN) outliner --scenes 24000 --steps 14000 --seed 3
	$(TRAIN) finder --grade 2 --scenes 12000 --steps 4500 --rate 2e-3 --seed 4
	$(TRAIN) reader --grade 2 --scenes 22000 --steps 7000 --rate 2e-3 --seed 5
	$(TRAIN) outliner --grade 2 --scenes 14000 --steps 8000 --rate 2.5e-3 --seed 6
	$(TRAIN) outliner --grade 3 --scenes 14000 --steps 12000 --rate 2.5e-3 --seed 7
	$(TRAIN) outliner --grade 4 --scenes 28000 --steps 36000 --rate 3e-3 --seed 11
	$(TRAIN) outliner --grade 5 --scenes 8000 --steps 7000 --rate 1.2e-3 --seed 14
	$(TRAIN) outliner --grade 6 --scenes 12000 --steps 12000 --rate 1.5e-3 --seed 16
	$(TRAIN) outliner --grade 7 --scenes 16000 --steps 13000 --rate 7e-4 --seed 23
	$(TRAIN) outliner --grade 8 --scenes 22000 --steps 22000 --rate 1.2e-3 --seed 24
	$(TRAIN) spotter --scenes 20000 --steps 5000 --seed 8
	$(TRAIN) die_reader --scenes 34000 --steps 14500 --seed 9
	$(TRAIN) spotter --scenes 34000 --steps 14000 --seed 10
	$(TRAIN) die_reader --grade 2 --scenes 52000 --steps 26000 --rate 3e-3 --seed 12
	$(TRAIN) spotter --grade 2 --scenes 52000 --steps 16000 --rate 3e-3 --seed 13
	$(TRAIN) die_reader --grade 3 --scenes 58000 --steps 7000 --rate 1e-3 --seed 15
	$(TRAIN) die_reader --grade 4 --scenes 78000 --steps 42000 --rate 2.5e-3 --seed 17
	$(TRAIN) spotter --grade 3 --scenes 78000 --steps 20000 --rate 2.5e-3 --seed 18
	$(TRAIN) die_reader --grade 5 --scenes 86000 --steps 8000 --rate 4e-4 --seed 19
	$(TRAIN) stack_reader --scenes 20000 --steps 8000 --seed 20
	$(TRAIN) tile_finder --scenes 15000 --steps 5000 --seed 21
	$(TRAIN) tile_reader --scenes 15000 --steps 10000 --seed 22
	$(TRAIN).baseline

# On a Pi, lgpio comes from apt, because PyPI has no wheel of it for every Python.
$(BIN)/pip:
	$(PYTHON) -c "import ensurepip" 2>/dev/null || $(APT) python3-venv
	$(if $(ON_A_PI),$(APT) python3-lgpio)
	$(PYTHON) -m venv $(if $(ON_A_PI),--system-site-packages) .venv

.venv/has-%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable ".$(if $(filter run,$*),,[$*])"
	touch $@
