// SPDX-License-Identifier: MIT
/* Chooses between this machine's QEMU and Debian's, and refuses one that cannot run a lab. */
#include "plan/emulator-choice.h"

#include "common/process.h"
#include "support/tool.h"

#define DIGITS "0123456789"

enum fitness {
	TOO_OLD,
	UNKNOWN,
	LOSES_DIRTY_BITS,
	FIT
};

/* Debian 12's runs every lab but one of POWER with threads. */
static const struct emulator packaged[] = {
	{ EMULATOR_PREFIX "7.2", QEMU_VERSION(7, 2) },
	{ EMULATOR_PREFIX "10.0", QEMU_VERSION(10, 0) },
};

static bool is_automatic(const struct scenario *scenario)
{
	return !strcasecmp(scenario->lab.qemu, "auto");
}

/* Returns what follows MAJOR.MINOR, or NULL if @text does not start so. */
static const char *parse_version(const char *text, unsigned int *version)
{
	size_t major = strspn(text, DIGITS);
	size_t minor = text[major] == '.' ? strspn(text + major + 1, DIGITS) : 0;

	if (!major || !minor || major > 2 || minor > 2)
		return NULL;
	*version = QEMU_VERSION(strtoul(text, NULL, 10), strtoul(text + major + 1, NULL, 10));
	return text + major + 1 + minor;
}

/*
 *	QEMU emulator version 7.2.22 (Debian 1:7.2+dfsg-7+deb12u18)
 *
 * A matrix asks once for each of its cells.
 */
static unsigned int ask_version(const char *program)
{
	static char asked[PATH_MAX];
	static unsigned int version;

	if (!streq(asked, program)) {
		auto_free char *text = tool_ask(program, "--version");

		version = 0;
		parse_version(skip_prefix(text ?: "", "QEMU emulator version ") ?: "", &version);
		snprintf(asked, sizeof(asked), "%s", program);
	}
	return version;
}

static unsigned int least_version(const struct scenario *scenario, const struct arch *arch)
{
	unsigned int least = arch->lab.least_qemu;

	if (lab_is_counted(scenario) && arch->lab.counted.machine)
		return arch->lab.counted.least_qemu;
	if (scenario->lab.threads > 1)
		least = MAX(least, arch->lab.least_qemu_for_smt);
	if (scenario_has_linux_guests(scenario))
		least = MAX(least, arch->lab.least_qemu_for_linux);
	return least;
}

static enum fitness fitness_of(unsigned int version, const struct scenario *scenario,
			       const struct arch *arch)
{
	if (!version)
		return UNKNOWN;
	if (version < least_version(scenario, arch))
		return TOO_OLD;
	return emulator_loses_dirty_bits(version, arch) ? LOSES_DIRTY_BITS : FIT;
}

static bool can_fetch(void)
{
	auto_free char *apt = process_find("apt-get");

	return apt && has_debian_mirror();
}

int emulator_choose(struct emulator *chosen, const struct scenario *scenario,
		    const struct arch *arch, struct error *err)
{
	const char *name = is_automatic(scenario) ? arch->qemu : scenario->lab.qemu;
	const char *series = skip_prefix(name, EMULATOR_PREFIX);
	auto_free char *path = series ? NULL : process_find(name);

	*chosen = (struct emulator){ name, path ? ask_version(name) : 0 };
	if (!is_automatic(scenario) &&
	    (series ? !streq(parse_version(series, &chosen->version) ?: "?", "") :
		      !chosen->version)) {
		error_usage(err, "%s is no QEMU", name);
		error_fix(err, "give the path of a %s, or one of Debian's as in apt:7.2, or auto",
			  arch->qemu);
		return scenario_blame(scenario, "lab.qemu", err);
	}
	if (!is_automatic(scenario) || lab_uses_kvm(scenario) || !can_fetch())
		return 0;
	for (size_t i = 0; i < ARRAY_SIZE(packaged); i++)
		if (fitness_of(packaged[i].version, scenario, arch) >
		    fitness_of(chosen->version, scenario, arch))
			*chosen = packaged[i];
	return 0;
}

static int advise(const struct scenario *scenario, const struct arch *arch, struct error *err)
{
	if (!is_automatic(scenario))
		return error_fix(err, "leave out lab.qemu, and kvmpress chooses one");
	if (!can_fetch())
		return error_fix(
			err,
			"name another in lab.qemu; kvmpress fetches one if it has apt, and a Debian mirror's address in KVMPRESS_MIRROR");
	return error_fix(
		err,
		"Debian's older one has no threads: --set lab.threads=1, or name a QEMU %u.%u in lab.qemu",
		arch->lab.least_qemu_for_smt / 100, arch->lab.least_qemu_for_smt % 100);
}

/* A bare guest's checks evict its pages and read its dirty log, whatever the pressure. */
static bool needs_dirty_bits(const struct scenario *scenario)
{
	bool pressed = pressure_is_asked(scenario);

	for_each_written_phase(phase, scenario)
		pressed |= !streq(written_pressure(scenario, phase), "none");
	return pressed || scenario_is_bare(scenario);
}

/* Whoever names a QEMU that may lose dirty bits, as to see if it still does, gets a warning. */
int emulator_check(const struct plan *plan, struct error *err)
{
	const struct scenario *scenario = plan->scenario;
	const struct arch *arch = plan->facts->arch;
	unsigned int version = plan->facts->emulator, least = least_version(scenario, arch);
	enum fitness fitness = fitness_of(version, scenario, arch);

	if (fitness == TOO_OLD)
		error_set(err, STATUS_SKIP, "this lab of %s needs QEMU %u.%u, and has %u.%u",
			  arch->name, least / 100, least % 100, version / 100, version % 100);
	else if (fitness == LOSES_DIRTY_BITS && is_automatic(scenario) &&
		 needs_dirty_bits(scenario))
		error_set(
			err, STATUS_SKIP,
			"QEMU %u.%u loses dirty bits on %s, so even a healthy kernel would corrupt the memory that it swaps",
			version / 100, version % 100, arch->name);
	else
		return 0;
	return advise(scenario, arch, err);
}
