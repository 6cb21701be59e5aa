# Each target sets up what it needs; see scripts/setup.sh.
export PATH := $(CURDIR)/.toolchain/bin:$(PATH)
SHELL := /bin/bash

SAMPLE_SOURCES := $(wildcard sample-app/*.cpp)
SAMPLE_PAGE := sample-app/index.html sample-app/page.js sample-app/style.css
PORT ?= 8080

.PHONY: all tool sample demo serve test test-unit test-matrix survey bench lint format clean

all: tool sample

# dist/ is the part of the package that is not source. scripts/build makes each of its parts.
DIST := dist/definitions.js dist/formats.js dist/bridge.js dist/report.js dist/rewriter.cjs dist/analyzer.wasm \
	dist/attach.js dist/test.cjs dist/source-map-libraries.cjs dist/puppeteer.cjs dist/sql-wasm.cjs
BUILD_SCRIPTS := $(wildcard scripts/build/*) src/sources.json
# A folder changes when a file is added to it or removed from it, so the folders are listed too.
files_in = $(shell find $(1) -name __pycache__ -prune -o -print)
C_FILES := $(call files_in,include $(filter-out src/port,$(wildcard src/*)))
build_part = @scripts/setup.sh emcc packages && node scripts/build/main.js $(basename $(notdir $@))

tool: $(DIST) dist/licenses.txt

dist/definitions.js: $(filter %.h,$(C_FILES)) $(BUILD_SCRIPTS)
	$(build_part)

dist/formats.js: src/export/format_table.h $(BUILD_SCRIPTS)
	$(build_part)

dist/bridge.js: dist/definitions.js $(call files_in,js/bridge)
	$(build_part)

dist/report.js: dist/definitions.js dist/formats.js $(call files_in,js/report js/analysis js/bridge) package-lock.json
	$(build_part)

dist/test.cjs: dist/definitions.js dist/formats.js $(call files_in,js/testing js/session js/analysis js/symbolize js/bridge)
	$(build_part)

dist/rewriter.cjs: $(filter-out $(foreach f,runtime attach export import analyze query,src/$(f)%),$(C_FILES)) $(BUILD_SCRIPTS)
	$(build_part)

dist/analyzer.wasm: $(filter-out $(foreach f,runtime attach wasm instrument symbolize rewriter,src/$(f)%),$(C_FILES)) $(BUILD_SCRIPTS)
	$(build_part)

dist/hook-adder.wasm: $(call files_in,src/base src/model src/wasm src/attach) $(BUILD_SCRIPTS)
	$(build_part)

dist/attached-runtime.wasm: $(call files_in,include src/base src/model src/recording src/export src/runtime) $(BUILD_SCRIPTS)
	$(build_part)

dist/attach.js: dist/definitions.js dist/hook-adder.wasm dist/attached-runtime.wasm $(call files_in,js/attach js/bridge)
	$(build_part)

dist/source-map-libraries.cjs: js/symbolize/libraries.js package-lock.json
	$(build_part)

dist/puppeteer.cjs: package-lock.json $(BUILD_SCRIPTS)
	$(build_part)

dist/sql-wasm.cjs: package-lock.json
	$(build_part)

# It comes last, because js/install/check.js takes it as the sign of a finished build.
dist/licenses.txt: package-lock.json $(BUILD_SCRIPTS) | $(DIST)
	$(build_part)

sample: build/sample/darkroom.js

build/sample/darkroom.js: $(SAMPLE_SOURCES) $(wildcard sample-app/*.h) $(SAMPLE_PAGE) \
		dist/bridge.js dist/rewriter.cjs $(C_FILES) $(wildcard src/port/*.py src/port/*.json)
	@scripts/setup.sh emcc
	@mkdir -p build/sample
	@cp $(SAMPLE_PAGE) build/sample/
	@echo "build: the sample, with the link flag; the linker's notes go to build/sample.log" >&2
	@em++ -O2 -g -std=c++17 $(SAMPLE_SOURCES) -o $@ -lembind \
		-sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=1GB -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=web \
		--use-port=emheap.py 2>build/sample.log || { cat build/sample.log >&2; false; }

demo: tool sample
	@scripts/setup.sh packages chromium && node scripts/demo.js

serve: sample
	@scripts/setup.sh packages && node scripts/serve.js build/sample $(PORT)

# TESTS=FILES picks the files of any of the three test targets.
ALL_TESTS = $(shell find test -name '*.test.js')
MATRIX_ONLY = $(filter test/matrix/% test/compat/%,$(ALL_TESTS))
# test/helpers/variants.js divides the tests of these files between `test` and `test-matrix`.
WITH_VARIANTS = $(shell grep -l helpers/variants.js $(ALL_TESTS))

# $(call run_tests,FILES). Equal links are shared through a folder that lasts for one run, or
# for both of .ci/run's. One file more than there are cores runs at once, because tests also wait
# for browsers and timers.
run_tests = links=$$(mktemp -d) && trap 'rm -rf "$$links"' EXIT && \
	EMHEAP_TEST_SUITE=$(@:test-%=%) EMHEAP_TEST_LINKS=$${EMHEAP_TEST_LINKS:-$$links} \
	node --test --test-reporter=spec --test-concurrency=$$(node -p '`$${os.availableParallelism() + 1}`') $(or $(TESTS),$(sort $(1)))

# The native tests: no Emscripten and no browser.
test-unit:
	@scripts/setup.sh jansson
	@$(call run_tests,$(filter test/unit%,$(ALL_TESTS)))

# Those, and every feature once, with one Emscripten, one Node and Chromium.
test: tool sample
	@scripts/setup.sh emcc packages chromium cmake go jansson
	@$(call run_tests,$(filter-out $(MATRIX_ONLY),$(ALL_TESTS)))

# The other link modes, allocators, Emscripten, Node and browser; stacks=verify, the slow tests, and the releases' interface.
test-matrix: tool
	@scripts/setup.sh emcc packages chromium firefox webkit go jansson oldest_emcc newest_emcc new_node \
		test_runners bundlers wasm_packages cpp_libraries rust duckdb
	@$(call run_tests,$(MATRIX_ONLY) $(WITH_VARIANTS))

# Attaches to fifteen more published packages; docs/attach.md has the results.
survey: tool
	@scripts/setup.sh packages surveyed_packages
	@$(call run_tests,test/matrix/attached-packages.test.js)

bench: tool
	@scripts/setup.sh emcc packages chromium firefox new_node surveyed_packages && node-new bench/main.js

export C_AND_CPP_FILES := $(sort $(shell find include src examples sample-app test bench \
	-name '*.[ch]' -o -name '*.cpp'))

# For clangd and clang-tidy. It is quick to make, and holds absolute paths, so it is always made anew.
.PHONY: compile_commands.json
compile_commands.json:
	@scripts/setup.sh emcc && node scripts/compile-commands.js $(filter-out %.h,$(C_AND_CPP_FILES))

lint: dist/definitions.js dist/formats.js compile_commands.json
	@scripts/setup.sh emcc packages linters jansson cpp_libraries && scripts/lint.sh

format:
	@scripts/setup.sh packages linters && scripts/lint.sh --fix

clean:
	rm -rf build dist
