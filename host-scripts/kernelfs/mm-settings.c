// SPDX-License-Identifier: MIT
/* Reads the settings of MGLRU and THP. */
#include "kernelfs/mm-settings.h"

#include <inttypes.h>

#include "common/file.h"
#include "common/units.h"

char *setting_read(const char *path)
{
	auto_free char *text = file_read(AT_FDCWD, path);
	const char *chosen = text ? strchr(text, '[') : NULL;

	if (chosen)
		return xasprintf("%.*s", (int)strcspn(chosen + 1, "]"), chosen + 1);
	return text ? xstrdup(text) : NULL;
}

char *thp_size_path(uint64_t bytes, const char *file)
{
	return xasprintf(THP_FOLDER "hugepages-%" PRIu64 "kB/%s", bytes / KIB, file);
}

unsigned long lru_gen_bits(void)
{
	auto_free char *text = setting_read(LRU_GEN_ENABLED);

	return strtoul(text ?: "", NULL, 0);
}
