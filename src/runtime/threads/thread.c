#include "runtime/threads/thread.h"

#include "runtime/threads/own_stack.h"

emheap_thread emheap_main_thread;

EMHEAP_DEFINE_WORKER_GLOBAL(emheap_own_c_sp)
EMHEAP_DEFINE_WORKER_GLOBAL(emheap_own_stack_base)
