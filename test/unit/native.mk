# Builds the native tests, under AddressSanitizer and UndefinedBehaviorSanitizer. native.js runs
# this from the repository's root: test/unit/X_test.c becomes the program build/unit/X_test.
OUT := build/unit
SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all
FLAGS := -std=c11 -g -O1 -Wall -Wextra -Werror=implicit-function-declaration $(SANITIZERS) \
	-Isrc -Iinclude -Itest/unit

# Everything that is portable C: the analyzer, the rewriter and the hook adder without their entry
# points, and the app's block table. json_host.c stands in for the JS engine's JSON parser.
LISTED := $(shell node --input-type=module -e 'import { sourcesOf } from "./scripts/build/sources.js"; \
	console.log(...sourcesOf("analyzer"), ...sourcesOf("rewriter"), ...sourcesOf("hook-adder"))')
SOURCES := $(sort $(filter-out %/main.c %/entry.c,$(LISTED:$(CURDIR)/%=%)) \
	$(wildcard src/runtime/blocks/*.c) test/unit/json_host.c)
OBJECTS := $(SOURCES:%.c=$(OUT)/objects/%.o)

.PRECIOUS: $(OUT)/objects/%.o
.DELETE_ON_ERROR:

$(OUT)/%_test: $(OUT)/objects/test/unit/%_test.o $(OBJECTS)
	@mkdir -p $(@D)
	$(CC) $(SANITIZERS) $^ -lm -ljansson -o $@

$(OUT)/objects/%.o: %.c test/unit/native.mk
	@mkdir -p $(@D)
	$(CC) $(FLAGS) -MMD -MP -c $< -o $@

-include $(wildcard $(OBJECTS:.o=.d) $(MAKECMDGOALS:$(OUT)/%=$(OUT)/objects/test/unit/%.d))
