// SPDX-License-Identifier: MIT
/* Collects basic facts about the running system. */
#include "common/system.h"

#include <sys/sysinfo.h>
#include <sys/utsname.h>

#include "common/file.h"

json_t *system_describe(void)
{
	auto_free char *release = file_read(AT_FDCWD, "/etc/os-release");
	auto_free char *os = keyed_string(release ?: "", "PRETTY_NAME");
	json_t *facts = json_object();
	struct utsname name;
	struct sysinfo info;

	uname(&name);
	sysinfo(&info);
	json_set_text(facts, "arch", name.machine);
	json_set_text(facts, "kernel", name.release);
	json_set_text(facts, "kernel_version", name.version);
	json_set_file(facts, "cmdline", "/proc/cmdline");
	json_set_text(facts, "os", os);
	json_set_count(facts, "cpus", get_nprocs());
	json_set_count(facts, "memory_bytes", (uint64_t)info.totalram * info.mem_unit);
	json_set_count(facts, "page_size", getpagesize());
	json_set_file(facts, "clocksource",
		      "/sys/devices/system/clocksource/clocksource0/current_clocksource");
	return facts;
}
