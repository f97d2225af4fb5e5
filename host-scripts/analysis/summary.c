// SPDX-License-Identifier: MIT
#include "analysis/summary.h"

#include "analysis/os-tables.h"
#include "analysis/phase-notes.h"

#define NAME_WIDTH 28
#define LEAST_COLUMN 12

struct row {
	const char *title, *metric;
	int decimals;
};

static const struct row guest_rows[] = {
	{ "requests", "ops" },
	{ "ops/sec", "ops_per_sec", 2 },
	{ "latency, average ms", "latency_avg_ms", 3 },
	{ "latency, p50 ms", "latency_p50_ms", 3 },
	{ "latency, p99 ms", "latency_p99_ms", 3 },
	{ "latency, p99.9 ms", "latency_p999_ms", 3 },
	{ "latency, worst ms", "latency_max_ms", 3 },
	{ "hits", "hits" },
	{ "misses", "misses" },
	{ "errors", "errors" },
	{ "corrupt", "corrupt" },
	{},
};

static const struct row host_rows[] = {
	{ "pswpin", "host.pswpin" },
	{ "pswpout", "host.pswpout" },
	{ "pgscan_anon", "host.pgscan_anon" },
	{ "pgsteal_anon", "host.pgsteal_anon" },
	{ "kvm_age_hva", "host.kvm_age_hva" },
	{ "kvm_unmap_hva_range", "host.kvm_unmap_hva_range" },
	{ "remote_tlb_flush_requests", "kvm.remote_tlb_flush_requests" },
	{ "kswapd's CPU, us", "host.kswapd_cpu_us" },
	{ "guest's system CPU, us", "cgroup.system_usec" },
	{ "memory stall (PSI), us", "cgroup.psi_some_us" },
	{},
};

static const struct row guestless_rows[] = {
	{ "pswpin", "host.pswpin" },
	{ "pswpout", "host.pswpout" },
	{ "pgsteal, in its cgroup", "cgroup.pgsteal" },
	{ "its system CPU, us", "cgroup.system_usec" },
	{},
};

/* Only those that some phase has. */
static const struct row cost_rows[] = {
	{ "passes", "aging.passes" },
	{ "a pass, median ms", "aging.pass_p50_ms", 3 },
	{ "a pass, worst ms", "aging.pass_max_ms", 3 },
	{ "the driver's CPU, us", "aging.cpu_us" },
	{ "mmu_lock contentions", "mmu_lock.contentions" },
	{ "mmu_lock wait, us", "mmu_lock.wait_us" },
	{},
};

static const struct row felt_rows[] = {
	{ "ops/sec", "ops_per_sec", 2 },
	{ "latency, p99 ms", "latency_p99_ms", 3 },
	{ "remote_tlb_flush_requests", "kvm.remote_tlb_flush_requests" },
	{},
};

static int column_width(const json_t *phase)
{
	return MAX((int)strlen(json_get_text(phase, "name")) + 1, LEAST_COLUMN);
}

static void add_row(struct text *out, const struct result *result, const struct row *row,
		    bool always)
{
	const json_t *metrics = json_object_get(result->json, "metrics");
	auto_text struct text cells = {};
	bool emulated = false, any = false;
	json_t *phase;
	size_t i;

	json_array_foreach(json_object_get(result->json, "phases"), i, phase) {
		auto_free char *name =
			xasprintf("%s.%s", json_get_text(phase, "name"), row->metric);
		const json_t *metric = json_object_get(metrics, name);

		emulated |= json_get_bool(metric, "emulated");
		any |= metric != NULL;
		if (metric)
			text_addf(&cells, " %*.*f", column_width(phase), row->decimals,
				  json_get_real(metric, "value"));
		else
			text_addf(&cells, " %*s", column_width(phase), "-");
	}
	if (any || always)
		text_addf(out, "  %-*s%s%s\n", NAME_WIDTH - 2, row->title, text_str(&cells),
			  emulated ? "  (emulated)" : "");
}

static void add_heading(struct text *out, const struct result *result, const char *title)
{
	json_t *phase;
	size_t i;

	text_addf(out, "%-*s", NAME_WIDTH, title);
	json_array_foreach(json_object_get(result->json, "phases"), i, phase) {
		auto_free char *name = xasprintf("%s%s", json_get_text(phase, "name"),
						 json_get_bool(phase, "complete") ? "" : "*");

		text_addf(out, " %*s", column_width(phase), name);
	}
	text_addf(out, "\n");
}

static void add_rows(struct text *out, const struct result *result, const struct row *rows,
		     bool always)
{
	for (const struct row *row = rows; row->title; row++)
		add_row(out, result, row, always);
}

static void add_table(struct text *out, const struct result *result, const char *title,
		      const struct row *rows)
{
	add_heading(out, result, title);
	add_rows(out, result, rows, true);
	text_addf(out, "\n");
}

/* @more may be NULL. */
static void add_costs(struct text *out, const struct result *result, const struct row *more)
{
	json_t *probes = json_object_get(result->json, "probes"), *hits;
	auto_text struct text rows = {};
	const char *name;

	if (more)
		add_rows(&rows, result, more, false);
	add_rows(&rows, result, cost_rows, false);
	json_object_foreach(probes, name, hits) {
		auto_free char *metric = xasprintf("probe.%s", name);

		add_row(&rows, result, &(struct row){ name, metric }, false);
	}
	if (!rows.length)
		return;
	add_heading(out, result, "Aging and probes");
	text_addf(out, "%s\n", rows.data);
}

static void add_lines(struct text *out, const char *prefix, const json_t *lines)
{
	for (size_t i = 0; i < json_array_size(lines); i++)
		text_addf(out, "%s%s\n", prefix, json_string_value(json_array_get(lines, i)) ?: "");
}

char *summary_host(const struct result *result)
{
	const json_t *host = json_object_get(result->json, "host");
	struct text out = {};

	if (!json_object_get(host, "page_size"))
		return text_steal(&out);
	text_addf(&out, "%s%s on %s (%s, %s), lru_gen %s, THP %s\n",
		  json_get_text(json_object_get(result->json, "scenario"), "name"),
		  json_get_bool(result->json, "fitted") ? ", fitted," : "",
		  json_get_text(host, "kernel"), json_get_text(host, "arch"),
		  json_get_text(host, "runs_on"),
		  json_string_value(json_object_get(host, "lru_gen")) ?: "absent",
		  json_string_value(json_object_get(host, "thp")) ?: "absent");
	if (result_is_emulated(result))
		text_addf(&out, "Emulated times say nothing about hardware.\n");
	text_addf(&out, "\n");
	return text_steal(&out);
}

char *summary_costs(const struct result *result)
{
	struct text out = {};

	add_costs(&out, result, felt_rows);
	return text_steal(&out);
}

static void add_measurements(struct text *out, const struct result *result, bool os_tables)
{
	json_t *phases = json_object_get(result->json, "phases"), *phase;
	size_t guests = json_array_size(json_object_get(result->json, "guests")), i;
	auto_json json_t *alone = json_pack("[O]", result->json);
	auto_free char *host = summary_host(result);
	bool loads = false;

	text_addf(out, "%s", host);
	json_array_foreach(phases, i, phase) {
		loads |= !json_object_get(phase, "workload");
		phase_add_figures(out, result->json, phase);
	}
	if (os_tables)
		os_tables_of_results(out, alone);
	if (loads)
		add_table(out, result, guests > 1 ? "In the guests, together" : "In the guest",
			  guest_rows);
	add_table(out, result, "In the host kernel", guests ? host_rows : guestless_rows);
	add_costs(out, result, NULL);
	json_array_foreach(phases, i, phase)
		phase_add_notes(out, phase);
}

char *summary_verdict(const struct result *result)
{
	const json_t *reasons = json_object_get(result->json, "reasons");
	struct text out = {};

	text_addf(&out, "verdict: %s\n", verdict_name(result->verdict));
	for (size_t i = 0; i < json_array_size(reasons); i++)
		for_each_line(line, json_string_value(json_array_get(reasons, i)) ?: "")
			text_addf(&out, "  %.*s\n", (int)strcspn(line, "\n"), line);
	return make_printable(text_steal(&out));
}

char *summary_ending(const struct result *result)
{
	auto_free char *verdict = summary_verdict(result);
	struct text out = {};
	const char *machine;
	json_t *lines;

	json_object_foreach(json_object_get(result->json, "console"), machine, lines) {
		text_addf(&out, "The last console lines of %s\n", machine);
		add_lines(&out, "  | ", lines);
		text_addf(&out, "\n");
	}
	add_lines(&out, "warning: ", json_object_get(result->json, "warnings"));
	text_addf(&out, "%s", verdict);
	return make_printable(text_steal(&out));
}

static char *summarise(const struct result *result, bool os_tables)
{
	auto_free char *ending = summary_ending(result);
	struct text out = {};

	if (json_object_size(json_object_get(result->json, "metrics")))
		add_measurements(&out, result, os_tables);
	text_addf(&out, "%s", ending);
	return make_printable(text_steal(&out));
}

char *summary_text(const struct result *result)
{
	return summarise(result, true);
}

char *summary_of_variant(const struct result *result)
{
	return summarise(result, false);
}
