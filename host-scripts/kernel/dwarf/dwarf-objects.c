// SPDX-License-Identifier: MIT
/* Opens a vmlinux and its modules, and finds where their source was. */
#include "kernel/dwarf/dwarf-objects.h"

#include "common/file.h"

#define FIRST_FILE "init/main.c"

/* The default would ask a server on the network for what a file lacks. */
static int find_nothing(Dwfl_Module *module, void **data, const char *name, Dwarf_Addr base,
			const char *file, const char *link, GElf_Word crc, char **found)
{
	return -1;
}

static Dwarf_Addr address_of(Dwfl_Module *module, const char *wanted)
{
	for (int i = 0, count = dwfl_module_getsymtab(module); i < count; i++) {
		GElf_Addr address;
		GElf_Sym symbol;
		const char *name =
			dwfl_module_getsym_info(module, i, &symbol, &address, NULL, NULL, NULL);

		if (name && streq(name, wanted))
			return address;
	}
	return 0;
}

static char *find_source(Dwfl_Module *vmlinux)
{
	Dwfl_Line *line = dwfl_module_getsrc(vmlinux, address_of(vmlinux, "start_kernel"));
	const char *file = dwfl_lineinfo(line, NULL, NULL, NULL, NULL, NULL) ?: "";

	return xasprintf(
		"%.*s", has_suffix(file, FIRST_FILE) ? (int)(strlen(file) - strlen(FIRST_FILE)) : 0,
		file);
}

int objects_open(struct objects *objects, char *const *paths, size_t count, struct error *err)
{
	static const Dwfl_Callbacks callbacks = { .find_debuginfo = find_nothing,
						  .section_address = dwfl_offline_section_address };
	Dwarf_Addr bias;

	*objects = (struct objects){ dwfl_begin(&callbacks), xcalloc(count, sizeof(Dwfl_Module *)),
				     count };
	for (size_t i = 0; i < count; i++) {
		objects->modules[i] =
			dwfl_report_offline(objects->session, basename(paths[i]), paths[i], -1);
		if (!objects->modules[i])
			return error_usage(err, "cannot read %s: %s", paths[i], dwfl_errmsg(-1));
	}
	dwfl_report_end(objects->session, NULL, NULL);
	if (!dwfl_module_getdwarf(objects->modules[0], &bias))
		return error_usage(err, "%s has no debug information; turn on CONFIG_DEBUG_INFO",
				   paths[0]);
	objects->source = find_source(objects->modules[0]);
	return 0;
}

void objects_close(struct objects *objects)
{
	dwfl_end(objects->session);
	free(objects->modules);
	free(objects->source);
}

/* KVM's common code is compiled as arch/x86/kvm/../../../virt/kvm/kvm_main.c. */
char *objects_shorten(const struct objects *objects, const char *path)
{
	return path_collapse(skip_prefix(path, objects->source) ?: path);
}
