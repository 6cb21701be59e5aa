# Each target sets up what it needs; see scripts/setup.sh.
export PATH := $(CURDIR)/.toolchain/bin:$(PATH)
SHELL := /bin/bash

SAMPLE_SOURCES := $(wildcard sample-app/*.cpp)
SAMPLE_PAGE := sample-app/index.html sample-app/page.js sample-app/style.css
TESTS := $(shell find test -name "*.test.js" | sort)
PORT ?= 8080

.PHONY: all tool sample demo serve test bench lint format clean

all: tool sample

# dist/ is the part of the package that is not source. scripts/build makes each of its parts.
DIST := dist/definitions.js dist/bridge.js dist/report.js dist/rewriter.cjs dist/analyzer.wasm
BUILD_SCRIPTS := $(wildcard scripts/build/*) src/sources.json
# A folder changes when a file is added to it or removed from it, so the folders are listed too.
files_in = $(shell find $(1) -name __pycache__ -prune -o -print)
C_FILES := $(call files_in,include $(filter-out src/port,$(wildcard src/*)))
build_part = @scripts/setup.sh emcc packages && node scripts/build/main.js $(basename $(notdir $@))

tool: $(DIST)

dist/definitions.js: $(filter %.h,$(C_FILES)) $(BUILD_SCRIPTS)
	$(build_part)

dist/bridge.js: dist/definitions.js $(call files_in,js/bridge)
	$(build_part)

dist/report.js: dist/definitions.js $(call files_in,js/report js/analysis js/bridge) package-lock.json
	$(build_part)

dist/rewriter.cjs: $(filter-out $(foreach f,runtime recording export import analyze query,src/$(f)%),$(C_FILES)) $(BUILD_SCRIPTS)
	$(build_part)

dist/analyzer.wasm: $(filter-out $(foreach f,runtime instrument symbolize,src/$(f)%),$(C_FILES)) $(BUILD_SCRIPTS)
	$(build_part)

sample: build/sample/darkroom.js

build/sample/darkroom.js: $(SAMPLE_SOURCES) $(wildcard sample-app/*.h) $(SAMPLE_PAGE) \
		dist/bridge.js dist/rewriter.cjs $(C_FILES) $(wildcard src/port/*.py src/port/*.json)
	@scripts/setup.sh emcc
	@mkdir -p build/sample
	cp $(SAMPLE_PAGE) build/sample/
	em++ -O2 -g -std=c++17 -Wall -Wextra $(SAMPLE_SOURCES) -o $@ -lembind \
		-sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=1GB -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=web \
		--use-port=emheap.py

demo: tool sample
	@scripts/setup.sh packages chromium && node scripts/demo.js

serve: sample
	@scripts/setup.sh packages && node scripts/serve.js build/sample $(PORT)

test: tool sample
	@scripts/setup.sh emcc packages chromium firefox cmake go jansson oldest_emcc new_node && \
		node --test --test-concurrency=2 --test-reporter=spec $(TESTS)

bench: tool
	@scripts/setup.sh emcc packages chromium && node bench/main.js

export C_AND_CPP_FILES := $(sort $(shell find include src examples sample-app test bench \
	-name '*.[ch]' -o -name '*.cpp'))

# For clangd and clang-tidy. It is quick to make, and holds absolute paths, so it is always made anew.
.PHONY: compile_commands.json
compile_commands.json:
	@scripts/setup.sh emcc && node scripts/compile-commands.js $(filter-out %.h,$(C_AND_CPP_FILES))

lint: dist/definitions.js compile_commands.json
	@scripts/setup.sh emcc packages linters && scripts/lint.sh

format:
	@scripts/setup.sh packages linters && scripts/lint.sh --fix

clean:
	rm -rf build dist
