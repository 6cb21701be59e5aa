# Each target sets up what it needs; see scripts/setup.sh.
export PATH := $(CURDIR)/.toolchain/bin:$(PATH)
SHELL := /bin/bash

SAMPLE_SOURCES := $(wildcard sample-app/*.cpp)
SAMPLE_PAGE := sample-app/index.html sample-app/page.js sample-app/style.css
PROFILER := emheap.py include/emheap.h $(wildcard src/*/*.[ch] src/*/*/*.c src/port/*.py src/port/*.json js/bridge/*)
TESTS := $(shell find test -name "*.test.js" | sort)
PORT ?= 8080

.PHONY: all tool sample demo serve test bench lint format clean

all: tool sample

# The link-time tool and the analysis, as the npm package ships them.
tool:
	@scripts/setup.sh emcc && python3 -m src.port.tool && node js/analysis/build.js

sample: build/sample/darkroom.js

build/sample/darkroom.js: $(SAMPLE_SOURCES) $(wildcard sample-app/*.h) $(SAMPLE_PAGE) $(PROFILER)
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
	@scripts/setup.sh emcc packages chromium firefox cmake go oldest_emcc new_node && \
		node --test --test-concurrency=2 --test-reporter=spec $(TESTS)

bench: tool
	@scripts/setup.sh emcc packages chromium && node bench/main.js

lint:
	@scripts/setup.sh emcc packages linters && scripts/lint.sh

format:
	@scripts/setup.sh packages linters && scripts/lint.sh --fix

clean:
	rm -rf build dist
