// SPDX-License-Identifier: MIT
/*
 * From a function to each place at which it is entered. Most of KVM's functions are inlined, and
 * many have a symbol as well, so a probe on the name alone would miss calls.
 */
#include <dwarf.h>
#include <inttypes.h>
#include <stdio.h>

#include "common/list.h"
#include "common/text.h"
#include "kernel/dwarf/dwarf-objects.h"

struct wanted {
	char *file;
	const char *name;
	struct strv places;
};

struct search {
	const struct objects *objects;
	LIST_OF(struct wanted) functions;
	Dwfl_Module *module;
	Dwarf_Addr bias;
};

/* As a kprobe takes it. Any function's name may occur twice in a vmlinux, but not _stext. */
static char *name_place(const struct search *search, Dwarf_Addr address)
{
	Dwfl_Module *module = search->module;
	const char *file = dwfl_module_info(module, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
	GElf_Off offset, skipped = 0;
	GElf_Sym symbol;
	const char *name =
		dwfl_module_addrinfo(module, address, &offset, &symbol, NULL, NULL, NULL);
	char *place;

	if (!name)
		return NULL;
	/* On POWER, calls from the same object skip a function's first instructions. */
	if (!offset && symbol.st_other & STO_PPC64_LOCAL_MASK)
		skipped = PPC64_LOCAL_ENTRY_OFFSET(symbol.st_other);
	if (module == search->objects->modules[0])
		return address < search->objects->text ?
			       NULL :
			       xasprintf("_stext+%" PRIu64,
					 address + skipped - search->objects->text);
	place = xasprintf("%.*s:%s+%" PRIu64, (int)strcspn(file, "."), file, name,
			  offset + skipped);
	for (char *dash; (dash = strchr(place, '-'));)
		*dash = '_';
	return place;
}

static void take_instance(const struct search *search, Dwarf_Die *die)
{
	const char *name = dwarf_diename(die);
	Dwarf_Addr address, base, end;

	list_for_each(function, &search->functions) {
		auto_free char *file = NULL, *place = NULL;

		if (!name || !streq(name, function->name) ||
		    (dwarf_entrypc(die, &address) &&
		     dwarf_ranges(die, 0, &base, &address, &end) <= 0))
			continue;
		file = objects_shorten(search->objects, dwarf_decl_file(die) ?: "");
		place = name_place(search, address + search->bias);
		if (streq(file, function->file) && place &&
		    !strv_contains(&function->places, place))
			strv_add(&function->places, place);
	}
}

/* NOLINTNEXTLINE(misc-no-recursion): it goes as deep as functions are inlined */
static void search_below(const struct search *search, Dwarf_Die *parent)
{
	Dwarf_Die die;

	for (int end = dwarf_child(parent, &die); !end; end = dwarf_siblingof(&die, &die)) {
		int tag = dwarf_tag(&die);
		bool function = tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine;

		if (function)
			take_instance(search, &die);
		if (function || tag == DW_TAG_lexical_block)
			search_below(search, &die);
	}
}

/*	mm/vmscan.c:lru_gen_look_around */
void answer_entries(const struct objects *objects, char *const *questions)
{
	struct search search = { objects };

	for (; *questions; questions++) {
		const char *colon = strrchr(*questions, ':') ?: *questions;

		*list_add(&search.functions) =
			(struct wanted){ xasprintf("%.*s", (int)(colon - *questions), *questions),
					 colon + !!*colon };
	}
	for (size_t i = 0; i < objects->count; i++) {
		search.module = objects->modules[i];
		for (Dwarf_Die *unit = NULL;
		     (unit = dwfl_module_nextcu(search.module, unit, &search.bias));)
			search_below(&search, unit);
	}
	list_for_each(function, &search.functions) {
		auto_free char *line = strv_join(&function->places);

		puts(*line ? line : "?");
		strv_free(&function->places);
		free(function->file);
	}
	list_free(&search.functions);
}
