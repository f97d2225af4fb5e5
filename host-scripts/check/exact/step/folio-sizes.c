// SPDX-License-Identifier: MIT
/* Turns one size of THP on, and the PMD's off if that is larger. */
#include "check/exact/step/folio-sizes.h"

#include "check/exact/changes.h"
#include "kernelfs/mm-settings.h"

/* The PMD's size follows the general setting, in kernels that have one for each size too. */
static char *switch_of(enum store store, uint64_t size, bool own)
{
	const char *name = store == STORE_SHMEM ? "shmem_enabled" : "enabled";

	if (!own && size == huge_page_size())
		return xasprintf(THP_FOLDER "%s", name);
	return thp_size_path(size, name);
}

int folio_size_check(const struct exact *exact, enum store store, uint64_t size, struct error *err)
{
	auto_free char *path = switch_of(store, size, false);

	if (exact_needs_any_thp(exact, err))
		return -1;
	if (size > (uint64_t)getpagesize() && size <= huge_page_size() &&
	    (store == STORE_DISK || !access(path, F_OK)))
		return 0;
	return error_set(err, STATUS_SKIP, "this kernel has no %s folios of %s",
			 store == STORE_SHMEM ? "shmem" : "anonymous", format_size(size).s);
}

int folio_size_set(struct exact *exact, enum store store, uint64_t size, struct error *err)
{
	auto_free char *path = switch_of(store, size, false);
	auto_free char *largest = switch_of(store, huge_page_size(), true);

	if (size < huge_page_size() && exact_set(exact, largest, "never", err))
		return -1;
	return exact_set(exact, path, store == STORE_SHMEM ? "advise" : "madvise", err);
}

void folio_size_unset(struct exact *exact, enum store store, uint64_t size)
{
	auto_free char *path = switch_of(store, size, false);
	auto_free char *largest = switch_of(store, huge_page_size(), true);

	exact_unset(exact, path);
	exact_unset(exact, largest);
}
