// SPDX-License-Identifier: MIT
#include "plan/kconfig.h"

#include "common/text.h"

#define FOR_ALL \
	"BLK_DEV_INITRD BINFMT_ELF DEVTMPFS PROC_FS SYSFS FUTEX EPOLL EVENTFD SIGNALFD UNIX VIRTIO_PCI VIRTIO_CONSOLE"
#define FOR_FILES "VIRTIO_BLK EXT4_FS INET"
#define FOR_LAB "PRINTK FILE_LOCKING VIRTIO_BLK SWAP MEMCG PERF_EVENTS EVENT_TRACING"

static int check(const char *config, const char *options, struct error *err)
{
	auto_strv struct strv names = {};
	auto_text struct text missing = {};

	strv_split(&names, options, err);
	for (size_t i = 0; i < names.count; i++) {
		auto_free char *option = xasprintf("CONFIG_%s", names.items[i]);
		auto_free char *value = keyed_string(config, option);

		if (!value || streq(value, "n"))
			text_addf(&missing, "%s%s", missing.length ? ", " : "", option);
	}
	if (!missing.length)
		return 0;
	error_set(err, STATUS_SKIP, "its configuration lacks %s", missing.data);
	return error_fix(
		err,
		"turn that on and run make; kvmpress's kernel-configs/lab-x86_64.config has all that it uses");
}

int kconfig_check_guest(const char *config, const struct scenario *scenario, struct error *err)
{
	return check(config,
		     scenario_needs(scenario, false) & HAS_FILES ? FOR_ALL " " FOR_FILES : FOR_ALL,
		     err);
}

int kconfig_check_lab(const char *config, const struct arch *arch, const struct scenario *scenario,
		      struct error *err)
{
	/* Which KVM a lab on hardware needs depends on the processor. */
	auto_free char *options = xasprintf(
		FOR_ALL " " FOR_LAB " %s %s %s", lab_uses_kvm(scenario) ? "KVM" : arch->lab.options,
		scenario_wants_lru_gen(scenario) ? "LRU_GEN" : "",
		scenario_needs(scenario, true) & HAS_FILES ? FOR_FILES : "");

	return check(config, options, err);
}
