/* SPDX-License-Identifier: MIT */
/* Counts, sizes and times as users write them. */
#ifndef COMMON_UNITS_H
#define COMMON_UNITS_H

#include "common/error.h"

#define KIB UINT64_C(1024)
#define MIB (KIB * KIB)
#define GIB (KIB * MIB)

/* Each parser takes the whole text or fails with STATUS_USAGE. */
int parse_count(const char *text, uint64_t min, uint64_t max, uint64_t *count, struct error *err);
int parse_real(const char *text, double min, double max, double *real, struct error *err);
/* "256M", "1.5 GiB". Units are powers of 1024; one is required, since a bare 256 is ambiguous. */
int parse_size(const char *text, uint64_t *bytes, struct error *err);
/* "90", "90s", "5m", "2h". */
int parse_seconds(const char *text, uint64_t *seconds, struct error *err);
/* The same, and "100ms" or "0". */
int parse_milliseconds(const char *text, uint64_t *ms, struct error *err);

/* Returned by value, so that format_size(x).s can be an argument of printf(). */
struct formatted {
	char s[32];
};

struct formatted format_size(uint64_t bytes);
struct formatted format_seconds(double seconds);

#endif
