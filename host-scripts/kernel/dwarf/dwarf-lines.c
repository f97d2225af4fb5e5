// SPDX-License-Identifier: MIT
/*
 * From a place in a kernel's trace to its file and line, and those of the calls that were inlined.
 */
#include <dwarf.h>
#include <inttypes.h>
#include <stdio.h>

#include "common/text.h"
#include "kernel/dwarf/dwarf-objects.h"

/* A trace gives the distance to the next symbol as the size, and so counts the padding too. */
#define MOST_PADDING 128

/*
 * Several functions may have the name. The size tells them apart, and shows if the file is not that
 * of the kernel which ran. Returns NULL unless exactly one fits best.
 */
static Dwfl_Module *find_function(const struct objects *objects, const char *wanted, uint64_t size,
				  Dwarf_Addr *start)
{
	uint64_t least = MOST_PADDING;
	Dwfl_Module *found = NULL;

	for (Dwfl_Module **it = objects->modules; it < objects->modules + objects->count; it++) {
		for (int i = 0, count = dwfl_module_getsymtab(*it); i < count; i++) {
			GElf_Addr address;
			GElf_Sym symbol;
			const char *name = dwfl_module_getsym_info(*it, i, &symbol, &address, NULL,
								   NULL, NULL);

			if (!name || !streq(name, wanted) || size - symbol.st_size > least)
				continue;
			found = size - symbol.st_size < least ? *it : NULL;
			least = size - symbol.st_size;
			*start = address;
		}
	}
	return found;
}

static void print_place(const struct objects *objects, const char *before, const char *file,
			uint64_t line)
{
	auto_free char *name = objects_shorten(objects, file);

	printf("%s%s:%" PRIu64, before, name, line);
}

static void print_call(const struct objects *objects, Dwarf_Die *unit, Dwarf_Die *inlined)
{
	Dwarf_Attribute attribute;
	Dwarf_Word file, line;
	Dwarf_Files *files;
	size_t count;

	if (dwarf_tag(inlined) == DW_TAG_inlined_subroutine &&
	    !dwarf_formudata(dwarf_attr(inlined, DW_AT_call_file, &attribute), &file) &&
	    !dwarf_formudata(dwarf_attr(inlined, DW_AT_call_line, &attribute), &line) &&
	    !dwarf_getsrcfiles(unit, &files, &count) && file < count)
		print_place(objects, " ", dwarf_filesrc(files, file, NULL, NULL), line);
}

/* The innermost call comes first. */
static void print_calls(const struct objects *objects, Dwfl_Module *module, Dwarf_Addr address)
{
	auto_free Dwarf_Die *innermost = NULL, *scopes = NULL;
	Dwarf_Addr bias;
	Dwarf_Die *unit = dwfl_module_addrdie(module, address, &bias);
	int count;

	if (!unit || dwarf_getscopes(unit, address - bias, &innermost) <= 0)
		return;
	count = dwarf_getscopes_die(innermost, &scopes);
	for (int i = 0; i < count; i++)
		print_call(objects, unit, &scopes[i]);
}

/*	kvm_age_gfn+0x1c/0x90, or kvm_age_gfn+0x1c/0x90-1 for the instruction before that */
static bool answer(const struct objects *objects, const char *question)
{
	auto_free char *name = xasprintf("%.*s", (int)strcspn(question, "+"), question);
	uint64_t offset, size;
	Dwfl_Module *module;
	Dwarf_Addr address;
	const char *file;
	int line;

	if (sscanf(question + strlen(name), "+%" SCNx64 "/%" SCNx64, &offset, &size) != 2 ||
	    !(module = find_function(objects, name, size, &address)))
		return false;
	address += offset - (offset && has_suffix(question, "-1"));
	file = dwfl_lineinfo(dwfl_module_getsrc(module, address), NULL, &line, NULL, NULL, NULL);
	if (!file)
		return false;
	print_place(objects, "", file, line);
	print_calls(objects, module, address);
	return true;
}

void answer_lines(const struct objects *objects, char *const *questions)
{
	for (; *questions; questions++)
		puts(answer(objects, *questions) ? "" : "?");
}
