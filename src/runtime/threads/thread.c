#include "runtime/threads/thread.h"

emheap_thread emheap_main_thread;
