// SPDX-License-Identifier: MIT
/* Makes a place for the debugger's socket, and the command that attaches to it. */
#include "launch/debugger.h"

#include <libgen.h>

#include "common/strv.h"

/* A socket's path is short, and whoever can connect controls the lab's QEMU. */
char *debugger_make_socket(struct error *err)
{
	char folder[] = "/tmp/kvmpress-gdb-XXXXXX";

	if (mkdtemp(folder))
		return xasprintf("%s/socket", folder);
	error_sys(err, "--gdb: cannot create a folder in /tmp");
	return NULL;
}

void debugger_remove_socket(char *socket)
{
	if (!socket)
		return;
	unlink(socket);
	rmdir(dirname(socket));
	free(socket);
}

char *debugger_command(const struct arch *arch, const char *socket, const char *vmlinux)
{
	auto_strv struct strv argv = {};
	struct error unknown;

	strv_add_all(&argv, arch == host_arch(&unknown) ? "gdb" : "gdb-multiarch", vmlinux);
	strv_add(&argv, "-ex");
	strv_addf(&argv, "target remote %s", socket);
	return strv_join(&argv);
}
