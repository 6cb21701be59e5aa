// The link option features=minimal compiles the runtime with -DEMHEAP_MINIMAL=1. That runtime
// always samples, takes its stacks from the JS engine, keeps no recording and exports only pprof.
// Code tests the macro where it would call any other part, and the linker then leaves that part
// out.
#ifndef EMHEAP_MODEL_FEATURES_H
#define EMHEAP_MODEL_FEATURES_H

#ifndef EMHEAP_MINIMAL
#define EMHEAP_MINIMAL 0
#endif

#endif
