// Runs the bridge's commands, which host/commands.h lists.
#ifndef EMHEAP_RUNTIME_API_RUN_COMMAND_H
#define EMHEAP_RUNTIME_API_RUN_COMMAND_H

#include "runtime/host/commands.h"

// Sends the result to JavaScript, and returns a status of the public header.
int emheap_run_command(emheap_command_id command);

#endif
