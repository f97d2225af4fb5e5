/* SPDX-License-Identifier: MIT */
/* The settings of MGLRU and THP in sysfs. */
#ifndef KERNELFS_MM_SETTINGS_H
#define KERNELFS_MM_SETTINGS_H

#include <stdint.h>

#define LRU_GEN_ENABLED "/sys/kernel/mm/lru_gen/enabled"
#define LRU_GEN_MIN_TTL "/sys/kernel/mm/lru_gen/min_ttl_ms"
#define LRU_GEN_CORE 0x1
#define LRU_GEN_WALK 0x2
#define LRU_GEN_NONLEAF 0x0004
#define THP_FOLDER "/sys/kernel/mm/transparent_hugepage/"
#define THP_ENABLED THP_FOLDER "enabled"
#define THP_DEFRAG THP_FOLDER "defrag"
#define ZSWAP_FOLDER "/sys/module/zswap/parameters/"
#define ZSWAP_ENABLED ZSWAP_FOLDER "enabled"

/* A file's value, or the chosen one of "always [madvise] never". NULL if there is no such file. */
char *setting_read(const char *path);
/* The path of @file, such as "enabled", for folios of @bytes. */
char *thp_size_path(uint64_t bytes, const char *file);
/* 0 if there is no MGLRU. */
unsigned long lru_gen_bits(void);

#endif
