// SPDX-License-Identifier: MIT
/* The table of keys, with the type, bounds and default of each. */
#include "scenario/keys.h"

#include <stddef.h>

#include "arch/arch.h"
#include "common/text.h"
#include "common/units.h"

struct key {
	const char *name;
	int (*set)(const struct key *key, const char *value, void *field, struct error *err);
	size_t offset;
	const char *preset; /* the default, if there is one */
	uint64_t min, max;
	const char *const *choices;
	const char *zero; /* a word that stands for the number 0; may be NULL */
};

static int set_text(const struct key *key, const char *value, void *field, struct error *err)
{
	*(const char **)field = value;
	return 0;
}

int key_check_words(const char *value, struct error *err)
{
	auto_strv struct strv words = {};

	return strv_split(&words, value, err);
}

static int set_words(const struct key *key, const char *value, void *field, struct error *err)
{
	return key_check_words(value, err) ?: set_text(key, value, field, err);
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

int truth_of(const char *value)
{
	static const char *const words[] = { "n", "y", "no", "yes", "off", "on", "false", "true" };

	for (size_t i = 0; i < ARRAY_SIZE(words); i++)
		if (!strcasecmp(value, words[i]))
			return (int)i % 2;
	return -1;
}

int key_check_switch(const char *value, struct error *err)
{
	if (truth_of(value) < 0)
		return error_usage(err, "\"%s\" is not supported (try y or n)", value);
	return 0;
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
	if (!*value)
		return error_usage(err, "has no value");
	if (idset_parse(field, strcasecmp(value, "auto") != 0 ? value : "", err))
		return error_fix(err, "give the numbers of nodes, as in 0 or 0-1,8; or auto");
	return 0;
}

static int set_overcommit(const struct key *key, const char *value, void *field, struct error *err)
{
	return parse_real(value, 0.001, 1000, field, err);
}

static int set_interval(const struct key *key, const char *value, void *field, struct error *err)
{
	return parse_milliseconds(value, field, err);
}

/* The kernel would hand a module's parameter without the module's name to init, and say nothing. */
static int set_append(const struct key *key, const char *value, void *field, struct error *err)
{
	auto_free char *copy = xstrdup(value);

	for (char *rest = copy, *word; (word = strsep(&rest, " "));)
		for_each_entry(arch, arches)
			for_each_entry(whole, arch->kvm_parameters)
				if (skip_prefix(word, strchr(whole, '.') + 1))
					return error_usage(
						err,
						"a module's parameter needs the module's name: write %.*s.%s",
						(int)strcspn(whole, "."), whole, word);
	return set_text(key, value, field, err);
}

#define AT(field) offsetof(struct scenario, field)
#define IN_PHASE(field) offsetof(struct scenario_phase, field)
#define CHOICES(...) .choices = STRINGS(__VA_ARGS__)

static const struct key keys[] = {
	{ "scenario.format", set_format, AT(format), "1" },
	{ "scenario.description", set_text, AT(description), "" },
	{ "scenario.judge", set_text, AT(judge), "" },
	{ "scenario.duration", set_seconds, AT(duration), .zero = "none" },
	{ "scenario.fit", set_choice, AT(fit), "no", CHOICES("no", "shrink", "node") },
	{ "scenario.published", set_choice, AT(published), "none", CHOICES("power9", "none") },
	{ "scenario.variant", set_name, AT(variant), "all" },
	{ "host.lru_gen", set_lru_gen, AT(host.lru_gen), "keep" },
	{ "host.thp", set_choice, AT(host.thp), "keep",
	  CHOICES("never", "madvise", "always", "keep") },
	{ "host.set", set_text, AT(host.set), "" }, /* each part is checked as it is added */
	{ "host.tuning", set_choice, AT(host.tuning), "auto", CHOICES("auto", "keep") },
	{ "host.swap", set_swap, AT(host.swap), "auto", CHOICES("auto", "keep") },
	{ "host.swap_size", set_size, AT(host.swap_size), NULL, MIB, .zero = "auto" },
	{ "host.qemu", set_text, AT(host.qemu), "" },
	{ "guest.kind", set_choice, AT(guest.kind), "linux", CHOICES("linux", "bare") },
	{ "guest.backing", set_choice, AT(guest.backing), "anon", .choices = backing_names },
	{ "guest.count", set_count, AT(guest.count), "1", 1, MAX_GUESTS },
	{ "guest.vcpus", set_count, AT(guest.vcpus), "1", 1, MAX_VCPUS },
	{ "guest.memory", set_size, AT(guest.memory), NULL, MIB, .zero = "auto" },
	{ "guest.kernel", set_name, AT(guest.kernel) },
	{ "guest.disk", set_text, AT(guest.disk), "" },
	{ "guest.nodes", set_nodes, AT(guest.nodes), "auto" },
	{ "guest.pin", set_choice, AT(guest.pin), "node", CHOICES("node", "vcpu") },
	{ "guest.qemu_args", set_words, AT(guest.qemu_args), "" },
	{ "guest.timeout", set_seconds, AT(guest.timeout) },
	{ "pressure.by", set_choice, AT(pressure.by), "cgroup",
	  CHOICES("cgroup", "shared", "node", "none") },
	{ "pressure.knob", set_choice, AT(pressure.knob), "memory.high",
	  CHOICES("memory.high", "memory.max") },
	{ "pressure.overcommit", set_overcommit, AT(pressure.overcommit), "2" },
	{ "pressure.limit", set_size, AT(pressure.limit), NULL, 64 * KIB },
	{ "aging.interval", set_interval, AT(aging.interval_ms), "1s" },
	{ "aging.amount", set_size, AT(aging.amount), NULL, 64 * KIB, .zero = "auto" },
	{ "lab.cpus", set_count, AT(lab.cpus), "1", 1, 255 },
	{ "lab.threads", set_count, AT(lab.threads), "1", 1, 8 },
	{ "lab.nodes", set_count, AT(lab.nodes), "1", 1, 8 },
	{ "lab.memory", set_size, AT(lab.memory), NULL, MIB, .zero = "auto" },
	{ "lab.append", set_append, AT(lab.append), "" },
	{ "lab.cpu", set_text, AT(lab.cpu), "" },
	{ "lab.accel", set_choice, AT(lab.accel), "tcg", CHOICES("tcg", "kvm") },
	{ "lab.clock", set_choice, AT(lab.clock), "real", CHOICES("real", "counted") },
	{ "lab.swap", set_choice, AT(lab.swap), "hdd", CHOICES("hdd", "ssd", "ram") },
	{ "lab.scratch", set_size, AT(lab.scratch), NULL, 16 * MIB, .zero = "auto" },
	{ "lab.qemu", set_text, AT(lab.qemu), "auto" },
	{ "lab.qemu_args", set_words, AT(lab.qemu_args), "" },
	{ "lab.init", set_choice, AT(lab.init), "kvmpress", CHOICES("kvmpress", "systemd") },
	{ "lab.disk", set_text, AT(lab.disk), "" },
	{ "lab.timeout", set_seconds, AT(lab.timeout), "60" },

	/* Those of every phase. A phase gets its defaults when it is added. */
	{ "phase.where", set_choice, IN_PHASE(where), CHOICES("guest", "host") },
	{ "phase.footprint", set_size, IN_PHASE(footprint), NULL, MIB },
	{ "phase.timeout", set_seconds, IN_PHASE(timeout) },
	{ "phase.lru_gen", set_lru_gen, IN_PHASE(lru_gen) },
	{ "phase.pressure", set_choice, IN_PHASE(pressure), CHOICES("cgroup", "shared", "node") },
	{ "phase.overcommit", set_overcommit, IN_PHASE(overcommit) },
};

long key_guest(const char *name)
{
	const char *last = strrchr(name, '.');
	size_t digits = last ? strspn(++last, "0123456789") : 0;

	if (!digits || last[digits] || (*last == '0' && digits > 1))
		return -1;
	return strtol(last, NULL, 10);
}

/* "phase.read.load" and "phase.read.load.1" give "phase.load". */
static char *name_in_table(const struct scenario *scenario, const char *name)
{
	const char *phase = skip_prefix(name, "phase.");
	char *wanted = phase ? xasprintf("phase%s", strchr(phase, '.') ?: ".") : xstrdup(name);

	for_each_entry(key, scenario->rules->keys)
		if (key->for_each_guest && key_guest(wanted) >= 0 &&
		    skip_prefix(wanted, key->name) == strrchr(wanted, '.'))
			*strrchr(wanted, '.') = '\0';
	return wanted;
}

/* Counts through our own keys and then the extra ones. NULL at the end. */
static const char *name_at(const struct scenario *scenario, size_t i)
{
	const struct extra_key *const *extra = scenario->rules->keys;

	if (i < ARRAY_SIZE(keys))
		return keys[i].name;
	return extra[i - ARRAY_SIZE(keys)] ? extra[i - ARRAY_SIZE(keys)]->name : NULL;
}

int keys_check_section(const struct scenario *scenario, const char *section, struct error *err)
{
	size_t best = edit_distance(section, strcspn(section, "."), "variant", strlen("variant"));
	const char *nearest = "variant NAME";

	for (size_t i = 0; name_at(scenario, i); i++) {
		const char *name = name_at(scenario, i);
		bool phase = skip_prefix(name, "phase.");
		size_t away = edit_distance(section, strcspn(section, phase ? "." : ""), name,
					    strcspn(name, "."));

		if (!away)
			return 0;
		if (away < best) {
			best = away;
			nearest = phase ? "phase NAME" : name;
		}
	}
	return error_usage(err, "unknown section [%.60s] (the nearest is [%.*s])", section,
			   (int)strcspn(nearest, "."), nearest);
}

int keys_check_name(const struct scenario *scenario, const char *name, struct error *err)
{
	auto_free char *wanted = name_in_table(scenario, name);
	const char *tail = strrchr(wanted, '.') ?: wanted, *nearest = "";
	const char *phase = skip_prefix(name, "phase.");
	int prefix = phase ? (int)(strchrnul(phase, '.') - name) : 0;
	size_t best = SIZE_MAX;

	for (size_t i = 0; name_at(scenario, i); i++) {
		const char *known = name_at(scenario, i);
		size_t away = edit_distance(wanted, strlen(wanted), known, strlen(known));

		if (streq(wanted, known))
			return 0;
		/* The right key in the wrong section counts as two slips. */
		if (streq(tail + (*tail == '.'), strchr(known, '.') + 1))
			away = MIN(away, 2);
		if (away < best && !phase == !skip_prefix(known, "phase.")) {
			best = away;
			nearest = phase ? strchr(known, '.') : known;
		}
	}
	return error_usage(err, "unknown key %.100s (the nearest is %.*s%s)", name, prefix, name,
			   nearest);
}

const struct extra_key *keys_find_extra(const struct scenario *scenario, const char *name)
{
	auto_free char *wanted = name_in_table(scenario, name);

	for_each_entry(key, scenario->rules->keys)
		if (streq(key->name, wanted))
			return key;
	return NULL;
}

int keys_set(struct scenario *scenario, struct scenario_phase *phase, const struct setting *setting,
	     struct error *err)
{
	const struct extra_key *extra = keys_find_extra(scenario, setting->key);
	auto_free char *wanted = name_in_table(scenario, setting->key);
	char *fields = phase ? (char *)phase : (char *)scenario;

	for (const struct key *key = keys; key < keys + ARRAY_SIZE(keys); key++) {
		if (!streq(key->name, wanted))
			continue;
		if (!key->zero || strcasecmp(setting->value, key->zero) != 0)
			return key->set(key, setting->value, fields + key->offset, err);
		*(uint64_t *)(fields + key->offset) = 0;
		return 0;
	}
	return extra->check ? extra->check(setting->value, err) : 0;
}

void keys_set_defaults(struct scenario *scenario)
{
	struct error unused;

	scenario->guest.kernel = default_kernel();
	for (const struct key *key = keys; key < keys + ARRAY_SIZE(keys); key++)
		if (key->preset)
			key->set(key, key->preset, (char *)scenario + key->offset, &unused);
}
