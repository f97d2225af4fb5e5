// SPDX-License-Identifier: MIT
#include "host/machine.h"

#ifdef __x86_64__
#include <cpuid.h>
#endif

#include "common/file.h"
#include "plan/lab.h"

#if defined(__x86_64__)
static enum runs_on ask_hardware(void)
{
	unsigned int eax, ebx, ecx, edx, signature[3];

	__cpuid(1, eax, ebx, ecx, edx);
	if (!(ecx >> 31))
		return RUNS_ON_METAL;
	__cpuid(0x40000000, eax, signature[0], signature[1], signature[2]);
	return memcmp(signature, "TCGTCGTCGTCG", sizeof(signature)) != 0 ? RUNS_ON_VM :
									   RUNS_ON_EMULATOR;
}
#else
static bool file_has(const char *path, const char *part)
{
	auto_free char *text = file_read(AT_FDCWD, path);

	return text && strstr(text, part);
}

#if defined(__powerpc__)
/* QEMU calls every pseries machine emulated, and adds a hypervisor node where KVM runs it. */
static enum runs_on ask_hardware(void)
{
	if (file_has("/proc/device-tree/model", "qemu") &&
	    access("/proc/device-tree/hypervisor", F_OK))
		return RUNS_ON_EMULATOR;
	return access("/sys/firmware/opal", F_OK) ? RUNS_ON_VM : RUNS_ON_METAL;
}
#else
/* arm64 has no bit for it, so go by the names that virtual boards give themselves. */
static enum runs_on ask_hardware(void)
{
	bool virtual = file_has("/proc/device-tree/compatible", "dummy-virt") ||
		       file_has("/sys/class/dmi/id/sys_vendor", "QEMU") ||
		       file_has("/sys/class/dmi/id/product_name", "Virtual");

	return virtual ? RUNS_ON_VM : RUNS_ON_METAL;
}
#endif
#endif

enum runs_on machine_detect(void)
{
	return getenv(LAB_VARIABLE) ? RUNS_ON_EMULATOR : ask_hardware();
}

/*
 *	model name	: AMD EPYC 7B12			x86-64
 *	cpu		: POWER9, altivec supported	POWER
 *	CPU implementer	: 0x41				arm64, with CPU part
 */
char *cpuinfo_model(const char *text)
{
	auto_free char *maker = keyed_string(text, "CPU implementer"),
		       *part = keyed_string(text, "CPU part");

	if (maker && part)
		return xasprintf("implementer %s, part %s", maker, part);
	return keyed_string(text, "model name") ?: keyed_string(text, "cpu");
}
