// SPDX-License-Identifier: MIT
/* Reads the settings of MGLRU and THP. */
#include "kernelfs/mm-settings.h"

#include "common/file.h"

char *setting_read(const char *path)
{
	auto_free char *text = file_read(AT_FDCWD, path);
	const char *chosen = text ? strchr(text, '[') : NULL;

	if (chosen)
		return xasprintf("%.*s", (int)strcspn(chosen + 1, "]"), chosen + 1);
	return text ? xstrdup(text) : NULL;
}

unsigned long lru_gen_bits(void)
{
	auto_free char *text = setting_read(LRU_GEN_ENABLED);

	return strtoul(text ?: "", NULL, 0);
}
