// SPDX-License-Identifier: MIT
#include "plan/keys.h"

#include <fnmatch.h>
#include <stddef.h>

#include "common/text.h"
#include "common/units.h"

struct key {
	const char *name;
	int (*set)(const struct key *key, const char *value, void *field, struct error *err);
	size_t offset;
	const char *preset; /* the default, if there is one */
	uint64_t min, max;
	const char *const *choices;
};

static int set_text(const struct key *key, const char *value, void *field, struct error *err)
{
	*(const char **)field = value;
	return 0;
}

static int set_words(const struct key *key, const char *value, void *field, struct error *err)
{
	auto_strv struct strv words = {};

	return strv_split(&words, value, err) ?: set_text(key, value, field, err);
}

static int set_name(const struct key *key, const char *value, void *field, struct error *err)
{
	return *value ? set_text(key, value, field, err) : error_usage(err, "has no value");
}

static int set_count(const struct key *key, const char *value, void *field, struct error *err)
{
	return parse_count(value, key->min, key->max, field, err);
}

static int set_size(const struct key *key, const char *value, void *field, struct error *err)
{
	if (parse_size(value, field, err))
		return -1;
	if (*(uint64_t *)field < key->min)
		return error_usage(err, "%s is too small; the least is %s", value,
				   format_size(key->min).s);
	return 0;
}

static int set_seconds(const struct key *key, const char *value, void *field, struct error *err)
{
	return parse_seconds(value, field, err);
}

static int set_choice(const struct key *key, const char *value, void *field, struct error *err)
{
	auto_text struct text all = {};

	for (const char *const *choice = key->choices; *choice; choice++) {
		if (!strcasecmp(*choice, value))
			return set_text(key, *choice, field, err);
		text_addf(&all, "%s%s", !all.length ? "" : choice[1] ? ", " : " or ", *choice);
	}
	return error_usage(err, "\"%s\" is not supported (try %s)", value, all.data);
}

static int set_format(const struct key *key, const char *value, void *field, struct error *err)
{
	if (parse_count(value, 1, UINT32_MAX, field, err))
		return -1;
	if (*(uint64_t *)field > SCENARIO_FORMAT)
		return error_usage(err, "format %s needs a newer kvmpress; this one reads %d",
				   value, SCENARIO_FORMAT);
	return 0;
}

/* 1 for yes, 0 for no, and -1 for anything else. */
static int truth_of(const char *value)
{
	static const char *const words[] = { "n", "y", "no", "yes", "off", "on", "false", "true" };

	for (size_t i = 0; i < ARRAY_SIZE(words); i++)
		if (!strcasecmp(value, words[i]))
			return (int)i % 2;
	return -1;
}

static int set_switch(const struct key *key, const char *value, void *field, struct error *err)
{
	*(bool *)field = truth_of(value) > 0;
	return truth_of(value) < 0 ?
		       error_usage(err, "\"%s\" is not supported (try y or n)", value) :
		       0;
}

static int set_lru_gen(const struct key *key, const char *value, void *field, struct error *err)
{
	char *end;

	if (truth_of(value) >= 0)
		return set_text(key, truth_of(value) ? "y" : "n", field, err);
	if (!strcasecmp(value, "keep"))
		return set_text(key, "keep", field, err);
	if (value[0] < '0' || value[0] > '9' || strtoull(value, &end, 0) > UINT16_MAX || *end)
		return error_usage(
			err, "\"%s\" is not supported (try y, n, keep, or bits such as 0x0007)",
			value);
	return set_text(key, value, field, err);
}

static int set_swap(const struct key *key, const char *value, void *field, struct error *err)
{
	if (value[0] == '/')
		return set_text(key, value, field, err);
	if (set_choice(key, value, field, err))
		return error_fix(err, "or give the absolute path of a folder for a swap file");
	return 0;
}

static int set_nodes(const struct key *key, const char *value, void *field, struct error *err)
{
	bool any = !strcasecmp(value, "auto");

	if (!*value)
		return error_usage(err, "has no value");
	if (idset_parse(field, any ? "" : value, err))
		return error_fix(err, "give the numbers of nodes, as in 0 or 0-1,8; or auto");
	return 0;
}

static int set_derivable_size(const struct key *key, const char *value, void *field,
			      struct error *err)
{
	*(uint64_t *)field = 0;
	return strcasecmp(value, "auto") != 0 ? set_size(key, value, field, err) : 0;
}

static int set_duration(const struct key *key, const char *value, void *field, struct error *err)
{
	*(uint64_t *)field = 0;
	return strcasecmp(value, "none") != 0 ? set_seconds(key, value, field, err) : 0;
}

static int set_overcommit(const struct key *key, const char *value, void *field, struct error *err)
{
	return parse_real(value, 0.001, 1000, field, err);
}

static int set_interval(const struct key *key, const char *value, void *field, struct error *err)
{
	return parse_milliseconds(value, field, err);
}

/* They go to the kernel as part of a command. */
static int set_required(const struct key *key, const char *value, void *field, struct error *err)
{
	auto_strv struct strv names = {};

	strv_split_list(&names, value);
	if (names.count > MAX_REQUIRED)
		return error_usage(err, "it takes at most %d names", MAX_REQUIRED);
	for (size_t i = 0; i < names.count; i++)
		if (fnmatch("[[:alpha:]_]*([[:alnum:]_.:])", names.items[i], FNM_EXTMATCH))
			return error_usage(
				err,
				"\"%.60s\" is not a function or a tracepoint (try kvm_age_gfn or kvm:kvm_age_hva)",
				names.items[i]);
	return set_text(key, value, field, err);
}

/* The kernel would hand these to init, and say nothing. */
static int set_append(const struct key *key, const char *value, void *field, struct error *err)
{
	static const char *const bare[][2] = { { "npt=", "kvm_amd" },
					       { "ept=", "kvm_intel" },
					       { "tdp_mmu=", "kvm" } };

	for (size_t i = 0; i < ARRAY_SIZE(bare); i++)
		for (const char *at = value; (at = strstr(at, bare[i][0])); at++)
			if (at == value || at[-1] == ' ')
				return error_usage(
					err,
					"a module's parameter needs the module's name: write %s.%.*s",
					bare[i][1], (int)strcspn(at, " "), at);
	return set_text(key, value, field, err);
}

#define AT(field) offsetof(struct scenario, field)
#define CHOICES(...) .choices = ((const char *const[]){ __VA_ARGS__, NULL })

static const struct key keys[] = {
	{ "scenario.format", set_format, AT(format), "1" },
	{ "scenario.description", set_text, AT(description), "" },
	{ "scenario.judge", set_text, AT(judge), "" },
	{ "scenario.duration", set_duration, AT(duration) },
	{ "scenario.fit", set_choice, AT(fit), "no", CHOICES("no", "shrink", "node") },
	{ "scenario.published", set_choice, AT(published), "none", CHOICES("power9", "none") },
	{ "scenario.variant", set_name, AT(variant), "all" },
	{ "host.lru_gen", set_lru_gen, AT(host.lru_gen), "keep" },
	{ "host.thp", set_choice, AT(host.thp), "keep",
	  CHOICES("never", "madvise", "always", "keep") },
	{ "host.swap", set_swap, AT(host.swap), "auto", CHOICES("auto", "keep") },
	{ "host.swap_size", set_derivable_size, AT(host.swap_size), NULL, MIB },
	{ "host.qemu", set_text, AT(host.qemu), "" },
	{ "guest.count", set_count, AT(guest.count), "1", 1, MAX_GUESTS },
	{ "guest.vcpus", set_count, AT(guest.vcpus), "1", 1, MAX_VCPUS },
	{ "guest.memory", set_derivable_size, AT(guest.memory), NULL, MIB },
	{ "guest.kernel", set_name, AT(guest.kernel), DEFAULT_KERNEL },
	{ "guest.disk", set_text, AT(guest.disk), "" },
	{ "guest.nodes", set_nodes, AT(guest.nodes), "auto" },
	{ "guest.pin", set_choice, AT(guest.pin), "node", CHOICES("node", "vcpu") },
	{ "guest.qemu_args", set_words, AT(guest.qemu_args), "" },
	{ "guest.timeout", set_seconds, AT(guest.timeout) },
	{ "pressure.by", set_choice, AT(pressure.by), "cgroup", CHOICES("cgroup", "node", "none") },
	{ "pressure.knob", set_choice, AT(pressure.knob), "memory.high",
	  CHOICES("memory.high", "memory.max") },
	{ "pressure.overcommit", set_overcommit, AT(pressure.overcommit), "2" },
	{ "pressure.limit", set_size, AT(pressure.limit), NULL, 64 * KIB },
	{ "memcached.args", set_words, AT(memcached_args), "" },
	{ "aging.driver", set_choice, AT(aging.driver), "none",
	  CHOICES("lru_gen", "memory.reclaim", "damon", "none") },
	{ "aging.interval", set_interval, AT(aging.interval_ms), "1s" },
	{ "aging.amount", set_derivable_size, AT(aging.amount), NULL, 64 * KIB },
	{ "probe.require", set_required, AT(probe.require), "" },
	{ "probe.command", set_words, AT(probe.command), "" },
	{ "probe.mmu_lock", set_switch, AT(probe.mmu_lock), "n" },
	{ "lab.cpus", set_count, AT(lab.cpus), "1", 1, 255 },
	{ "lab.nodes", set_count, AT(lab.nodes), "1", 1, 8 },
	{ "lab.memory", set_derivable_size, AT(lab.memory), NULL, MIB },
	{ "lab.append", set_append, AT(lab.append), "" },
	{ "lab.cpu", set_text, AT(lab.cpu), "" },
	{ "lab.accel", set_choice, AT(lab.accel), "tcg", CHOICES("tcg", "kvm") },
	{ "lab.timeout", set_seconds, AT(lab.timeout), "60" },
};

#define IN_PHASE(field) offsetof(struct scenario_phase, field)

static const struct key phase_keys[] = {
	{ "load", set_text, IN_PHASE(load), "" },
	{ "micro", set_words, IN_PHASE(micro), "" },
	{ "exec", set_words, IN_PHASE(exec), "" },
	{ "where", set_choice, IN_PHASE(where), "guest", CHOICES("guest", "host") },
	{ "footprint", set_size, IN_PHASE(footprint), NULL, MIB },
	{ "timeout", set_seconds, IN_PHASE(timeout) },
};

static const struct key *find_in(const struct key *table, size_t count, const char *name)
{
	for (size_t i = 0; i < count; i++)
		if (streq(table[i].name, name))
			return &table[i];
	return NULL;
}

#define find(table, name) find_in(table, ARRAY_SIZE(table), name)

int keys_check_section(const char *section, struct error *err)
{
	size_t to_phase = edit_distance(section, strcspn(section, "."), "phase", strlen("phase"));
	size_t best = MIN(to_phase, edit_distance(section, strcspn(section, "."), "variant",
						  strlen("variant")));
	const char *nearest = best == to_phase ? "phase NAME" : "variant NAME";

	for (size_t i = 0; i < ARRAY_SIZE(keys); i++) {
		size_t away = edit_distance(section, strlen(section), keys[i].name,
					    strcspn(keys[i].name, "."));

		if (!away)
			return 0;
		if (away < best) {
			best = away;
			nearest = keys[i].name;
		}
	}
	return error_usage(err, "unknown section [%.60s] (the nearest is [%.*s])", section,
			   (int)strcspn(nearest, "."), nearest);
}

int keys_check_name(const char *name, struct error *err)
{
	const char *tail = strrchr(name, '.') ? strrchr(name, '.') + 1 : name, *nearest = NULL;
	size_t best = SIZE_MAX;

	if (find(keys, name))
		return 0;
	for (size_t i = 0; i < ARRAY_SIZE(keys); i++) {
		size_t away = edit_distance(name, strlen(name), keys[i].name, strlen(keys[i].name));

		/* The right key in the wrong section counts as two slips. */
		if (streq(tail, strchr(keys[i].name, '.') + 1))
			away = MIN(away, 2);
		if (away < best) {
			best = away;
			nearest = keys[i].name;
		}
	}
	return error_usage(err, "unknown key %.60s (the nearest is %s)", name, nearest);
}

int keys_check_in_phase(const char *phase, const char *name, struct error *err)
{
	const char *nearest = NULL;
	size_t best = SIZE_MAX;

	if (find(phase_keys, name))
		return 0;
	for (size_t i = 0; i < ARRAY_SIZE(phase_keys); i++) {
		size_t away = edit_distance(name, strlen(name), phase_keys[i].name,
					    strlen(phase_keys[i].name));

		nearest = away < best ? phase_keys[i].name : nearest;
		best = MIN(best, away);
	}
	return error_usage(err, "unknown key phase.%s.%.60s (the nearest is phase.%s.%s)", phase,
			   name, phase, nearest);
}

int keys_set_in_phase(struct scenario_phase *phase, const char *name, const char *value,
		      struct error *err)
{
	const struct key *key = find(phase_keys, name);

	return key->set(key, value, (char *)phase + key->offset, err);
}

int keys_set(struct scenario *scenario, const char *name, const char *value, struct error *err)
{
	const struct key *key = find(keys, name);

	return key->set(key, value, (char *)scenario + key->offset, err);
}

void keys_set_defaults(struct scenario *scenario)
{
	struct error unused;

	for (size_t i = 0; i < ARRAY_SIZE(keys); i++)
		if (keys[i].preset)
			keys_set(scenario, keys[i].name, keys[i].preset, &unused);
	for (size_t i = 0; i < scenario->phase_count; i++)
		for (const struct key *key = phase_keys; key < phase_keys + ARRAY_SIZE(phase_keys);
		     key++)
			if (key->preset)
				keys_set_in_phase(&scenario->phases[i], key->name, key->preset,
						  &unused);
}
