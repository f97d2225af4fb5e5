// SPDX-License-Identifier: MIT
/* Lays out a result as tables with a column for each phase, then its evidence and verdict. */
#include "report/summary/summary.h"

#include "analysis/input/sources.h"
#include "report/show.h"
#include "report/summary/cost-summary.h"
#include "report/table/os-tables.h"
#include "report/table/tabulate.h"
#include "report/wrap.h"
#include "result/checks.h"
#include "result/host-settings.h"
#include "result/refaults.h"

#define NAME_WIDTH 26
#define VALUE_WIDTH 12

enum table {
	GUEST = 1,
	HOST = 2,
	GUESTLESS = 4, /* takes the place of HOST in a run without guests */
	COSTS = 8,     /* of aging and probes; a row is shown only if some phase has its metric */
	EFFECTS = 16,  /* joins COSTS in a brief summary, which has no other table */
	ZSWAP = 32,    /* joins HOST or GUESTLESS if zswap is on */
	SKEWED = 64,   /* joins GUEST if some keys are more popular than others */
};

static const struct table_row {
	unsigned int tables;
	const char *title, *metric;
	int decimals;
} rows[] = {
	{ GUEST, "requests", "ops" },
	{ GUEST | EFFECTS, "ops/sec", "ops_per_sec", 2 },
	{ GUEST, "latency, average ms", "latency_avg_ms", 3 },
	{ GUEST, "latency, p50 ms", "latency_p50_ms", 3 },
	{ GUEST | EFFECTS, "latency, p99 ms", "latency_p99_ms", 3 },
	{ GUEST, "latency, p99.9 ms", "latency_p999_ms", 3 },
	{ GUEST, "latency, worst ms", "latency_max_ms", 3 },
	{ GUEST, "hits", "hits" },
	{ GUEST, "misses", "misses" },
	{ GUEST, "errors", "errors" },
	{ GUEST, "corrupt", "corrupt" },
	{ SKEWED, "swap-ins for a request", SWAP_INS_PER_OP, 3 },
	{ SKEWED, "hot gets, average ms", "hot.latency_avg_ms", 3 },
	{ SKEWED, "cold gets, average ms", "cold.latency_avg_ms", 3 },

	{ HOST | GUESTLESS, "pswpin", "host.pswpin" },
	{ HOST | GUESTLESS, "pswpout", "host.pswpout" },
	{ ZSWAP, "zswpin", "host.zswpin" },
	{ ZSWAP, "zswpout", "host.zswpout" },
	{ HOST, "pgscan_anon", "host.pgscan_anon" },
	{ HOST, "pgsteal_anon", "host.pgsteal_anon" },
	{ HOST, "kvm_age_hva", "host.kvm_age_hva" },
	{ HOST, "kvm_unmap_hva_range", "host.kvm_unmap_hva_range" },
	{ HOST | EFFECTS, "remote_tlb_flush_requests", "kvm.remote_tlb_flush_requests" },
	{ HOST, "kswapd's CPU, us", "host.kswapd_cpu_us" },
	{ HOST, "guest's system CPU, us", "cgroup.system_usec" },
	{ HOST, "memory stall (PSI), us", "cgroup.psi_some_us" },
	{ GUESTLESS, "pgsteal, in its cgroup", "cgroup.pgsteal" },
	{ GUESTLESS, "its system CPU, us", "cgroup.system_usec" },

	{ COSTS, "passes", "aging.passes" },
	{ COSTS, "a pass, median ms", "aging.pass_p50_ms", 3 },
	{ COSTS, "a pass, worst ms", "aging.pass_max_ms", 3 },
	{ COSTS, "the driver's CPU, us", "aging.cpu_us" },
	{ COSTS, "the driver's instructions", "aging.cpu_instructions" },
	{ COSTS, "kswapd's instructions", "host.kswapd_cpu_instructions" },
	{ COSTS, "mmu_lock contentions", "mmu_lock.contentions" },
	{ COSTS, "mmu_lock wait, us", "mmu_lock.wait_us" },
	{ COSTS, "its wait, instructions", "mmu_lock.wait_instructions" },
};

static int column_width(const struct phase_result *phase)
{
	return MAX((int)strlen(phase->name) + 1, VALUE_WIDTH);
}

/* Those of a replay or of the workload cost. */
static bool has_own_table(const struct phase_result *phase)
{
	return is_cost_phase(phase) || phase_counts_refaults(phase);
}

/* Such phases are many, so each is a column only for probe.require. */
static bool is_column(const struct result *result, const struct phase_result *phase,
		      unsigned int tables)
{
	if (!has_own_table(phase))
		return true;
	return (tables & COSTS) && result->probes.count;
}

static void add_row(struct text *out, const struct result *result, const struct table_row *row,
		    unsigned int tables)
{
	auto_text struct text cells = {};
	bool emulated = false, any = false, always = !(tables & COSTS) && row->tables != SKEWED;

	list_for_each(phase, &result->phases) {
		const struct metric *metric = result_metric(result, phase->name, row->metric);

		if (!is_column(result, phase, tables))
			continue;
		emulated |= metric && metric->emulated;
		any |= metric != NULL;
		if (metric)
			text_addf(&cells, " %*.*f", column_width(phase), row->decimals,
				  metric->value.value);
		else
			text_addf(&cells, " %*s", column_width(phase), "-");
	}
	if (any || (always && cells.length))
		text_addf(out, "  %-*s%s%s\n", NAME_WIDTH, row->title, text_str(&cells),
			  emulated ? "  (emulated)" : "");
}

static void add_table(struct text *out, const struct result *result, const char *title,
		      unsigned int tables)
{
	auto_text struct text body = {};

	for (size_t i = 0; i < ARRAY_SIZE(rows); i++)
		if (rows[i].tables & tables)
			add_row(&body, result, &rows[i], tables);
	for (size_t i = 0; (tables & COSTS) && i < result->probes.count; i++) {
		const char *probe = result->probes.items[i]->name;
		auto_free char *metric = xasprintf("probe.%s", probe);

		add_row(&body, result, &(struct table_row){ COSTS, probe, metric }, tables);
	}
	if (!body.length)
		return;
	text_addf(out, "%-*s", NAME_WIDTH + 2, title);
	list_for_each(phase, &result->phases)
		if (is_column(result, phase, tables))
			text_addf(out, " %*s%s", column_width(phase) - !phase->complete,
				  phase->name, phase->complete ? "" : "*");
	text_addf(out, "\n%s\n", body.data);
}

/* Only guests that differ or share a limit have these. */
static void add_shares(struct text *out, const struct result *result)
{
	auto_grids struct grids grids = {};

	list_for_each(phase, &result->phases) {
		struct grid *grid;

		if (has_own_table(phase) || !phase->measured ||
		    !result_metric(result, phase->name, "guest0." MEMORY_SHARE))
			continue;
		grid = grid_new(&grids, "Each guest in phase %s:", phase->name);
		strv_add_all(grid_add_line(grid, ""), "swap-ins", "share of memory at the end");
		for (size_t i = 0; i < json_array_size(result->guests); i++) {
			auto_free char *name = xasprintf("%s.guest%zu", phase->name, i);
			const struct metric *swap_ins = result_metric(result, name, "swap_ins");
			const struct metric *share = result_metric(result, name, MEMORY_SHARE);
			struct strv *cells = grid_add_line(grid, strrchr(name, '.') + 1);

			strv_add(cells, swap_ins ? show_count(swap_ins->value).s : "-");
			strv_addf(cells, "%s%%",
				  show_short(share ? round(share->value.value) : NAN).s);
		}
	}
	grids_to_text(out, &grids, TERMINAL_WIDTH);
}

/* The metrics that its workload named itself, if there are any. */
static void add_own_metrics(struct text *out, const struct result *result,
			    const struct phase_result *phase)
{
	if (!phase->workload || !phase->reported.count || os_tables_show(phase) ||
	    has_own_table(phase))
		return;
	text_addf(out, "Phase %s: %s\n", phase->name, phase->workload);
	strv_for_each(name, &phase->reported) {
		const struct metric *metric = result_metric(result, phase->name, name);

		if (metric)
			text_addf(out, "  %-*s %*.*f %s%s\n", NAME_WIDTH, name, VALUE_WIDTH,
				  !metric->value.whole && metric->value.value < 1e6 ? 3 : 0,
				  metric->value.value, metric->unit ?: "",
				  metric->emulated ? "  (emulated)" : "");
	}
	text_addf(out, "\n");
}

static const char *title_of(const char *name)
{
	static const char *const titles[][2] = { { "limit", "limit, against footprint" },
						 { "aging", "KVM asked to age its RAM" },
						 { "evicted", "pages evicted so far" },
						 { "blind_swap_ins", "swap-ins of a blind host" },
						 { "swap_ins", "its own swap-ins, pages" } };

	for (size_t i = 0; i < ARRAY_SIZE(titles); i++)
		if (streq(titles[i][0], name))
			return titles[i][1];
	return name;
}

static void add_reclaim(struct text *out, const char *phase, const struct reclaim *reclaim)
{
	text_addf(out, "Reclaim in phase %s: %s (%s pages by kswapd, %s by %s reclaim)\n\n", phase,
		  reclaim->kind, show_count(reclaim->kswapd).s,
		  show_count(reclaim->direct.known ? reclaim->direct : reclaim->cgroup).s,
		  reclaim->direct.known ? "direct" : "cgroup");
}

/* Each guest's evidence gets a heading of its own. */
static void add_evidence(struct text *out, const char *phase, const char *of,
			 const evidence_list *list)
{
	struct formatted last = {};

	list_for_each(item, list) {
		auto_free char *value = evidence_format(item, item->value);
		auto_free char *bound = evidence_format(item, item->bound);
		struct formatted guest = show_count(item->guest);

		if (!streq(guest.s, last.s))
			text_addf(out, "Evidence of %s%s%s in phase %s\n", of,
				  item->guest.known ? " on guest " : "",
				  item->guest.known ? guest.s : "", phase);
		text_addf(out, "  %-*s %*s %-2s %-9s %s\n", NAME_WIDTH, title_of(item->name),
			  VALUE_WIDTH, value, item->relation, bound,
			  evidence_holds(item) ? "holds" : "DOES NOT HOLD");
		last = guest;
	}
	if (list->count)
		text_addf(out, "\n");
}

static bool all_hold(const evidence_list *list)
{
	list_for_each(item, list)
		if (!evidence_holds(item))
			return false;
	return true;
}

static void add_notes(struct text *out, const struct phase_result *phase)
{
	if (phase_counts_refaults(phase) && phase->complete && all_hold(&phase->work) &&
	    all_hold(&phase->evidence))
		return;
	if (!phase->complete)
		text_addf(out, "* Phase %s did not run to its end.\n\n", phase->name);
	if (phase->evidence.count && phase->reclaim.kind)
		add_reclaim(out, phase->name, &phase->reclaim);
	/* A load's evidence of work is its hits, which its table shows. */
	if ((!phase->evidence.count || phase->workload) && !is_proven_cost_phase(phase))
		add_evidence(out, phase->name, "work", &phase->work);
	add_evidence(out, phase->name, "pressure", &phase->evidence);
}

static void add_host(struct text *out, const struct result *result)
{
	const json_t *host = result->host;
	auto_free char *settings = host_settings_describe(host);

	if (!json_object_get(host, "page_size"))
		return;
	text_addf(out, "%s%s on %s (%s, %s), lru_gen %s, THP %s\n", result->scenario.name ?: "",
		  result->fitted ? ", fitted," : "", json_get_text(host, "kernel"),
		  json_get_text(host, "arch"), json_get_text(host, "runs_on"),
		  json_string_value(json_object_get(host, "lru_gen")) ?: "absent",
		  json_string_value(json_object_get(host, "thp")) ?: "absent");
	if (settings)
		wrap_prose(out, "", "%s", settings);
	if (result_is_counted(result))
		wrap_prose(out, "", COUNTED_CAPTION);
	else if (result_is_emulated(result))
		text_addf(out, EMULATED_CAPTION "\n");
	text_addf(out, "\n");
}

/* They are laid out as for a comparison that has a single label. */
static void add_shared_tables(struct text *out, const struct result *result)
{
	struct comparison comparison = { samples_new(), { .gate = -1 } };
	const struct view view = { &comparison };
	auto_grids struct grids grids = {};
	struct error ignored;

	samples_borrow(comparison.samples, result, "", "");
	comparison_make(&comparison, &ignored);
	tabulate_refaults(&grids, &view, "");
	tabulate_locks(&grids, &view, "");
	tabulate_profiles(&grids, &view, "", FEW_FUNCTIONS);
	grids_to_text(out, &grids, TERMINAL_WIDTH);
	comparison_free(&comparison);
}

char *summary_verdict(const struct outcome *outcome, const struct strv *reasons)
{
	auto_free char *headline = outcome_headline(outcome);
	struct text out = {};

	text_addf(&out, "verdict: %s\n", headline);
	strv_for_each(reason, reasons)
		show_indented(&out, "  ", reason);
	return make_printable(text_steal(&out));
}

char *summary_verdict_of_run(const struct result *result)
{
	auto_outcome struct outcome outcome = {};

	result_outcome(&outcome, result);
	return summary_verdict(&outcome, &outcome.verdict.reasons);
}

/* The console of a lab that has crashed may show it too. */
static void add_splat(struct text *out, const struct result *result)
{
	const struct named_lines *console = list_find(&result->console, LAB_NAME);

	if (!result->splat.count ||
	    (console && strv_contains(&console->lines, result->splat.items[0])))
		return;
	text_addf(out, "The first splat in the host's log\n");
	show_lines(out, "  | ", &result->splat);
	text_addf(out, "\n");
}

/* Adds the traces, the warnings and the verdict, and hands over all of @out. */
static char *finish(struct text *out, const struct result *result)
{
	auto_free char *verdict = summary_verdict_of_run(result);
	auto_free char *skipped = checks_list_skipped(result);

	add_splat(out, result);
	list_for_each(machine, &result->console) {
		text_addf(out, "The last console lines of %s\n", machine->name);
		show_lines(out, "  | ", &machine->lines);
		text_addf(out, "\n");
	}
	show_lines(out, "warning: ", &result->warnings);
	if (skipped)
		text_addf(out, "SKIPPED, and so not tested: %s\n", skipped);
	text_addf(out, "%s", verdict);
	if (result->repeat)
		text_addf(out, "to repeat it: %s\n", result->repeat);
	return make_printable(text_steal(out));
}

static char *summarise(const struct result *result, bool os_tables)
{
	size_t guests = json_array_size(result->guests);
	struct text out = {};
	unsigned int loads = 0;

	if (!result->metrics.count)
		return finish(&out, result);
	add_host(&out, result);
	list_for_each(phase, &result->phases) {
		loads |= (phase->workload ? 0 : GUEST) |
			 (json_get_bool(phase->details, "skewed") ? SKEWED : 0);
		add_own_metrics(&out, result, phase);
	}
	cost_summary(&out, result);
	if (os_tables)
		os_tables_of_results(&out, &result, 1);
	if (loads)
		add_table(&out, result, guests > 1 ? "In the guests, together" : "In the guest",
			  loads);
	add_shares(&out, result);
	add_table(&out, result, "In the host kernel",
		  (guests ? HOST : GUESTLESS) | (json_get_bool(result->host, "zswap") ? ZSWAP : 0));
	add_table(&out, result, "Aging and probes", COSTS);
	add_shared_tables(&out, result);
	list_for_each(phase, &result->phases)
		add_notes(&out, phase);
	return finish(&out, result);
}

char *summary_text(const struct result *result)
{
	return summarise(result, true);
}

void summary_outcome(struct outcome *outcome, const struct result *result)
{
	result_outcome(outcome, result);
	outcome->details = summary_text(result);
}

char *summary_of_cell(const struct result *result)
{
	return summarise(result, false);
}

char *summary_of_checks(const struct result *result)
{
	struct text out = {};

	add_host(&out, result);
	add_table(&out, result, "Aging and probes", COSTS | EFFECTS);
	add_shared_tables(&out, result);
	return finish(&out, result);
}
