// SPDX-License-Identifier: MIT
/* Reads /proc/kallsyms, and finds the function at an address. */
#include "kernelfs/kallsyms.h"

#include <fcntl.h>

#include "common/file.h"
#include "common/units.h"

/* No function is longer, so an address further on is in code that has no name. */
#define LONGEST_FUNCTION (256 * KIB)

static int compare_addresses(const void *a, const void *b)
{
	const struct kallsym *left = a, *right = b;

	if (left->address != right->address)
		return left->address > right->address ? 1 : -1;
	return (left->name > right->name) - (left->name < right->name);
}

/* The kernel's own are in order already, and are most of them. */
static void sort(struct kallsyms *symbols)
{
	struct kallsym *all = symbols->functions;
	size_t sorted = 1;
	uint64_t least = UINT64_MAX;

	while (sorted < symbols->count && all[sorted].address >= all[sorted - 1].address)
		sorted++;
	for (size_t i = sorted; i < symbols->count; i++)
		least = MIN(least, all[i].address);
	while (sorted && all[sorted - 1].address > least)
		sorted--;
	qsort(all + sorted, symbols->count - sorted, sizeof(*all), compare_addresses);
}

/*
 *	ffffffff8134e0a0 t shrink_folio_list.isra.0
 *	ffffffffc0a1b2c0 t kvm_age_gfn	[kvm]
 */
void kallsyms_parse(struct kallsyms *symbols, char *text)
{
	size_t room = 0;

	*symbols = (struct kallsyms){ .text = text };
	for (char *rest = text, *line; (line = strsep(&rest, "\n"));) {
		char *end = strchr(line, ' '), *name;
		uint64_t address;

		if (!end || !end[1] || !strchr("tTwW", end[1]) || end[2] != ' ')
			continue;
		name = end + 3;
		/* The padding before a function, and the marks of code and data on arm64. */
		if (!*name || *name == '$' || skip_prefix(name, "__pfx_") ||
		    !(address = strtoull(line, NULL, 16)))
			continue;
		name[1 + strcspn(name + 1, ".\t")] = '\0';
		if (symbols->count == room)
			symbols->functions =
				xrealloc(symbols->functions,
					 (room = 2 * room + 1024) * sizeof(struct kallsym));
		symbols->functions[symbols->count++] = (struct kallsym){ address, name };
	}
	if (symbols->count)
		sort(symbols);
}

void kallsyms_free(struct kallsyms *symbols)
{
	free(symbols->functions);
	free(symbols->text);
	*symbols = (struct kallsyms){};
}

const struct kallsyms *kallsyms_get(struct error *err)
{
	static struct kallsyms symbols;

	if (!symbols.text)
		kallsyms_parse(&symbols, file_read(AT_FDCWD, "/proc/kallsyms"));
	if (symbols.count)
		return &symbols;
	error_set(err, STATUS_SKIP, "/proc/kallsyms gives no address");
	error_fix(err, "the kernel needs CONFIG_KALLSYMS, and kernel.kptr_restrict below 2");
	return NULL;
}

const struct kallsym *kallsyms_find(const struct kallsyms *symbols, uint64_t address)
{
	size_t low = 0, high = symbols->count;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (symbols->functions[middle].address <= address)
			low = middle + 1;
		else
			high = middle;
	}
	if (!low || address - symbols->functions[low - 1].address > LONGEST_FUNCTION)
		return NULL;
	return &symbols->functions[low - 1];
}
