/* SPDX-License-Identifier: MIT */
/* MGLRU and THP. */
#ifndef HOST_SETTINGS_H
#define HOST_SETTINGS_H

#include "host/journal.h"

#define LRU_GEN_ENABLED "/sys/kernel/mm/lru_gen/enabled"
#define LRU_GEN_CORE 0x1
#define LRU_GEN_WALK 0x2
#define THP_ENABLED "/sys/kernel/mm/transparent_hugepage/enabled"
#define THP_DEFRAG "/sys/kernel/mm/transparent_hugepage/defrag"

/* A file's value, or the chosen one of "always [madvise] never". NULL if there is no such file. */
char *setting_read(const char *path);
int setting_restore(const char *path, const char *value, struct error *err);

/* 0 if there is no MGLRU. */
unsigned long lru_gen_bits(void);
/* These take the scenario's values. Bits that the kernel drops give a line in @warnings. */
int lru_gen_set(struct journal *journal, const char *value, struct strv *warnings,
		struct error *err);
int thp_set(struct journal *journal, const char *value, struct error *err);

#endif
