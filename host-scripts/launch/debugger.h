/* SPDX-License-Identifier: MIT */
/* --gdb: the socket on which the lab's QEMU waits for a debugger. */
#ifndef LAUNCH_DEBUGGER_H
#define LAUNCH_DEBUGGER_H

#include "arch/arch.h"

/* Returns the path for a socket in a new, private folder, or NULL. */
char *debugger_make_socket(struct error *err);
/* Removes that folder, and frees @socket. It may be NULL. */
void debugger_remove_socket(char *socket);

/* Returns the command that attaches. @vmlinux may be NULL. */
char *debugger_command(const struct arch *arch, const char *socket, const char *vmlinux);

#endif
