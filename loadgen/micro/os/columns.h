/* SPDX-License-Identifier: MIT */
/* The columns of os, and the six tables that they stand in. The launcher prints these too. */
#ifndef MICRO_OS_COLUMNS_H
#define MICRO_OS_COLUMNS_H

#include "common/strv.h"
#include "common/text.h"

#define OS_COLUMNS 43
#define OS_ALL_COLUMNS ((UINT64_C(1) << OS_COLUMNS) - 1)
#define OS_MOST_TRIES 1001

enum os_method {
	OS_NULL_CALL,
	OS_NULL_IO,
	OS_STAT,
	OS_OPEN,
	OS_SELECT,
	OS_SIG_INSTALL,
	OS_SIG_HANDLE,
	OS_FORK,
	OS_CONTEXT,
	OS_ROUND_TRIP,
	OS_RPC,
	OS_CONNECT,
	OS_CREATE,
	OS_DELETE,
	OS_MMAP,
	OS_PROT_FAULT,
	OS_PAGE_FAULT,
	OS_STREAM,
	OS_REREAD,
	OS_REREAD_MAPPED,
	OS_SWEEP,
	OS_CHASE,
	OS_METHODS
};

/* What column.how can be. For OS_CONTEXT it is the number of processes. */
enum {
	THEN_EXIT,
	THEN_EXEC,
	THEN_SHELL
};
enum channel_kind {
	BY_PIPE,
	BY_UNIX,
	BY_UDP,
	BY_TCP
};
enum {
	COPY_LIBC,
	COPY_HAND,
	SWEEP_READ,
	SWEEP_WRITE
};

/* As column.size, it stands for --size, which then ends the metric's name. */
#define OS_SIZED UINT64_MAX

struct os_column {
	const char *name, *heading[2];
	enum os_method method;
	unsigned int how;
	uint64_t size;
};

struct os_table {
	const char *name, *title, *unit;
	size_t first, count;
};

extern const struct os_column os_columns[OS_COLUMNS];

const struct os_table *os_table_of(size_t column);
/* Adds a bit for each column, or each of a table, that @list names. */
int os_columns_parse(const char *list, uint64_t *columns, struct error *err);

char *os_metric_name(size_t column, uint64_t size);
/* OS_COLUMNS if @metric is none of them. */
size_t os_column_of(const char *metric);

/* What is not above 0 was not measured. */
struct os_row {
	const char *label;
	double values[OS_COLUMNS];
};

/* Adds each table that has a value, in lines of at most 72 columns. */
void os_add_tables(struct text *out, const struct os_row *rows, size_t count);

#endif
