// SPDX-License-Identifier: MIT
/* Prints kvmpress-micro's results as a table or as JSON. */
#include "loadgen/micro/micro-output.h"

#include <stdio.h>

#include "common/system.h"
#include "loadgen/micro/os/columns.h"

static void print_json(const struct micro_options *options, json_t *results)
{
	auto_json json_t *all = json_pack("{s:s, s:s, s:o}", "workload", options->name, "kvmpress",
					  KVMPRESS_VERSION, "host", system_describe());

	if (micro_takes(options, "size"))
		json_set_count(all, "size_bytes", options->size);
	if (micro_takes(options, "threads"))
		json_set_count(all, "threads", options->threads);
	json_object_update(all, results);
	json_dumpf(all, stdout, JSON_INDENT(2) | JSON_DIGITS);
	puts("");
}

static void print_table(const struct micro_options *options, json_t *results)
{
	auto_text struct text out = {};
	struct os_row row = { "" };
	const char *name;
	json_t *item;

	json_object_foreach(json_object_get(results, "metrics"), name, item) {
		struct number number = json_number_at(item, "value");

		if (!number.known)
			text_addf(&out, "%s is not measured: its value is not a number\n", name);
		else if (options->kind == MICRO_OS)
			row.values[os_column_of(name)] = number.value;
		else
			text_addf(&out, "%-14s %16.*f %s\n", name, number.whole ? 0 : 3,
				  number.value, json_get_text(item, "unit"));
	}
	os_add_tables(&out, &row, 1);
	json_object_foreach(json_object_get(results, "unmeasured"), name, item)
		text_addf(&out, "%s is not measured: %s\n", name, json_string_value(item));
	if (out.length && !json_get_bool(results, "complete"))
		text_addf(&out, "PARTIAL: the workload did not run to its end.\n");
	if (out.length)
		fputs(make_printable(out.data), stdout);
}

void output_print(const struct micro_options *options, json_t *results)
{
	json_t *warning;
	size_t i;

	(options->json ? print_json : print_table)(options, results);
	fflush(stdout);
	json_array_foreach(json_object_get(results, "warnings"), i, warning)
		fprintf(stderr, "kvmpress-micro: warning: %s\n", json_string_value(warning));
}
