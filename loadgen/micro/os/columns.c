// SPDX-License-Identifier: MIT
/* Names the measurements of the os workload, and prints their tables. */
#include "loadgen/micro/os/columns.h"

#include <ctype.h>
#include <inttypes.h>

#include "common/units.h"

#define LINE_WIDTH 72
#define LABEL_WIDTH 11
#define WIDEST_CELL 9

const struct os_column os_columns[OS_COLUMNS] = {
	{ "null_call", { "null", "call" }, OS_NULL_CALL },
	{ "null_io", { "null", "I/O" }, OS_NULL_IO },
	{ "stat", { "", "stat" }, OS_STAT },
	{ "open_close", { "open", "close" }, OS_OPEN },
	{ "select_tcp_100", { "slct", "TCP" }, OS_SELECT, 100 },
	{ "sig_install", { "sig", "inst" }, OS_SIG_INSTALL },
	{ "sig_handle", { "sig", "hndl" }, OS_SIG_HANDLE },
	{ "fork", { "", "fork" }, OS_FORK, THEN_EXIT },
	{ "exec", { "", "exec" }, OS_FORK, THEN_EXEC },
	{ "sh", { "", "sh" }, OS_FORK, THEN_SHELL },

	{ "ctx_2p_0k", { "2p", "0K" }, OS_CONTEXT, 2 },
	{ "ctx_2p_16k", { "2p", "16K" }, OS_CONTEXT, 2, 16 * KIB },
	{ "ctx_2p_64k", { "2p", "64K" }, OS_CONTEXT, 2, 64 * KIB },
	{ "ctx_8p_16k", { "8p", "16K" }, OS_CONTEXT, 8, 16 * KIB },
	{ "ctx_8p_64k", { "8p", "64K" }, OS_CONTEXT, 8, 64 * KIB },
	{ "ctx_16p_16k", { "16p", "16K" }, OS_CONTEXT, 16, 16 * KIB },
	{ "ctx_16p_64k", { "16p", "64K" }, OS_CONTEXT, 16, 64 * KIB },

	{ "lat_pipe", { "", "pipe" }, OS_ROUND_TRIP, BY_PIPE },
	{ "lat_unix", { "AF", "UNIX" }, OS_ROUND_TRIP, BY_UNIX },
	{ "lat_udp", { "", "UDP" }, OS_ROUND_TRIP, BY_UDP },
	{ "lat_rpc_udp", { "RPC/", "UDP" }, OS_RPC, BY_UDP },
	{ "lat_tcp", { "", "TCP" }, OS_ROUND_TRIP, BY_TCP },
	{ "lat_rpc_tcp", { "RPC/", "TCP" }, OS_RPC, BY_TCP },
	{ "lat_connect", { "TCP", "connect" }, OS_CONNECT },

	{ "create_0k", { "0K file", "create" }, OS_CREATE },
	{ "delete_0k", { "0K file", "delete" }, OS_DELETE },
	{ "create_10k", { "10K", "create" }, OS_CREATE, 0, 10 * KIB },
	{ "delete_10k", { "10K", "delete" }, OS_DELETE, 0, 10 * KIB },
	{ "mmap", { "mmap", "latency" }, OS_MMAP, 0, OS_SIZED },
	{ "prot_fault", { "prot", "fault" }, OS_PROT_FAULT },
	{ "page_fault", { "page", "fault" }, OS_PAGE_FAULT, 0, OS_SIZED },

	{ "bw_pipe", { "", "pipe" }, OS_STREAM, BY_PIPE },
	{ "bw_unix", { "AF", "UNIX" }, OS_STREAM, BY_UNIX },
	{ "bw_tcp", { "", "TCP" }, OS_STREAM, BY_TCP },
	{ "bw_file", { "file", "again" }, OS_REREAD, 0, OS_SIZED },
	{ "bw_mmap", { "mmap", "again" }, OS_REREAD_MAPPED, 0, OS_SIZED },
	{ "bw_copy_libc", { "copy", "libc" }, OS_SWEEP, COPY_LIBC, OS_SIZED },
	{ "bw_copy_hand", { "copy", "hand" }, OS_SWEEP, COPY_HAND, OS_SIZED },
	{ "bw_read", { "mem", "read" }, OS_SWEEP, SWEEP_READ, OS_SIZED },
	{ "bw_write", { "mem", "write" }, OS_SWEEP, SWEEP_WRITE, OS_SIZED },

	{ "mem_l1_16k", { "", "L1" }, OS_CHASE, 0, 16 * KIB },
	{ "mem_l2_192k", { "", "L2" }, OS_CHASE, 0, 192 * KIB },
	{ "mem_main", { "main", "memory" }, OS_CHASE, 0, OS_SIZED },
};

static const struct os_table tables[] = {
	{ "processes", "Processes", "us", 0, 10 },
	{ "context", "Context switches", "us", 10, 7 },
	{ "latency", "Local latencies", "us", 17, 7 },
	{ "file", "File and VM latencies", "us", 24, 7 },
	{ "bandwidth", "Local bandwidths", "MB/s", 31, 9 },
	{ "memory", "Memory latencies", "ns", 40, 3 },
};

const struct os_table *os_table_of(size_t column)
{
	const struct os_table *table = tables;

	while (column >= table->first + table->count)
		table++;
	return table;
}

char *os_metric_name(size_t column, uint64_t size)
{
	const struct os_column *about = &os_columns[column];

	if (about->size != OS_SIZED)
		return xstrdup(about->name);
	return xasprintf("%s_%" PRIu64 "%s", about->name, size / (size % MIB ? KIB : MIB),
			 size % MIB ? "k" : "m");
}

size_t os_column_of(const char *metric)
{
	size_t i;

	for (i = 0; i < OS_COLUMNS; i++) {
		const char *rest = skip_prefix(metric, os_columns[i].name);

		if (rest && (!*rest || (os_columns[i].size == OS_SIZED && *rest == '_' &&
					isdigit((unsigned char)rest[1]))))
			break;
	}
	return i;
}

static int refuse(const char *name, struct error *err)
{
	auto_text struct text all = {};

	for (size_t i = 0; i < ARRAY_SIZE(tables); i++)
		text_addf(&all, " %s", tables[i].name);
	text_addf(&all, "; and the columns are");
	for (size_t i = 0; i < OS_COLUMNS; i++)
		text_addf(&all, " %s", os_columns[i].name);
	return error_usage(err, "there is no \"%.60s\"; the tables are%s", name, all.data);
}

int os_columns_parse(const char *list, uint64_t *columns, struct error *err)
{
	auto_strv struct strv names = {};

	strv_split_list(&names, list);
	for (size_t n = 0; n < names.count; n++) {
		const char *name = to_lower_case(names.items[n]);
		uint64_t found = 0;

		for (size_t i = 0; i < OS_COLUMNS; i++)
			found |= (uint64_t)(streq(name, os_columns[i].name) ||
					    streq(name, os_table_of(i)->name))
				 << i;
		if (!found)
			return refuse(name, err);
		*columns |= found;
	}
	return names.count ? 0 : refuse(list, err);
}

/* Three digits or more, in five characters. */
static void add_cell(struct text *out, int width, double value)
{
	if (!(value > 0))
		text_addf(out, "%*s", width, "-");
	else if (value >= 99999.5)
		text_addf(out, "%*.0f%c", width - 1, value / (value < 9999500 ? 1e3 : 1e6),
			  value < 9999500 ? 'K' : 'M');
	else
		text_addf(out, "%*.*f", width,
			  value < 0.9995 ? 3 :
			  value < 9.995	 ? 2 :
					   value < 999.5,
			  value);
}

static void add_table(struct text *out, const struct os_table *table, const struct os_row *rows,
		      size_t count)
{
	int width = MIN((LINE_WIDTH - LABEL_WIDTH) / (int)table->count, WIDEST_CELL);

	text_addf(out, "%s, in %s\n", table->title, table->unit);
	for (size_t line = 0; line < 2; line++) {
		text_addf(out, "%*s", LABEL_WIDTH, "");
		for (size_t i = 0; i < table->count; i++)
			text_addf(out, "%*s", width, os_columns[table->first + i].heading[line]);
		text_addf(out, "\n");
	}
	for (const struct os_row *row = rows; row < rows + count; row++) {
		bool fits = strlen(row->label) <= LABEL_WIDTH;

		if (!fits)
			text_addf(out, "%.*s\n", LINE_WIDTH, row->label);
		text_addf(out, "%-*s", LABEL_WIDTH, fits ? row->label : "");
		for (size_t i = 0; i < table->count; i++)
			add_cell(out, width, row->values[table->first + i]);
		text_addf(out, "\n");
	}
	text_addf(out, "\n");
}

void os_add_tables(struct text *out, const struct os_row *rows, size_t count)
{
	for (const struct os_table *table = tables; table < tables + ARRAY_SIZE(tables); table++) {
		bool any = false;

		for (size_t i = 0; i < count * table->count; i++)
			any |= rows[i / table->count].values[table->first + i % table->count] > 0;
		if (any)
			add_table(out, table, rows, count);
	}
}
