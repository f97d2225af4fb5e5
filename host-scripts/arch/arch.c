// SPDX-License-Identifier: MIT
/* The table of architectures, and the helpers that its rows share. */
#include "arch/arch.h"

#include <ctype.h>
#include <stdio.h>
#include <sys/utsname.h>

#include "common/file.h"

#define BANNER "Linux version "

extern const struct arch x86_64_arch, aarch64_arch, ppc64le_arch;

const struct arch *const arches[] = { &x86_64_arch, &aarch64_arch, &ppc64le_arch, NULL };

const struct arch *arch_find(const char *name)
{
	for_each_entry(arch, arches)
		if (streq(arch->name, name) || streq(arch->debian_name, name))
			return arch;
	return NULL;
}

const struct arch *host_arch(struct error *err)
{
	const struct arch *arch;
	struct utsname name;

	uname(&name);
	arch = arch_find(name.machine);
	if (!arch)
		error_set(err, STATUS_SKIP, "kvmpress needs " ARCH_NAMES ", and this is %s",
			  name.machine);
	return arch;
}

const struct arch *arch_choose(const char *name, struct error *err)
{
	const struct arch *arch = name ? arch_find(name) : host_arch(err);

	if (name && !arch)
		error_usage(err, "--arch: \"%s\" is not supported (try " ARCH_NAMES ")", name);
	return arch;
}

bool firmware_says(const char *path, const char *part)
{
	auto_free char *text = file_read(AT_FDCWD, path);

	return text && strstr(text, part);
}

uint64_t little_endian(const unsigned char *image, size_t size, uint64_t at, size_t count)
{
	uint64_t number = 0;

	while (count--)
		number = number << 8 | (at < size && at + count < size ? image[at + count] : 0);
	return number;
}

bool has_magic(const unsigned char *image, size_t size, size_t at, const char *magic)
{
	return size >= at + strlen(magic) && !memcmp(image + at, magic, strlen(magic));
}

void copy_release(char release[RELEASE_SIZE], const unsigned char *from, size_t most)
{
	snprintf(release, RELEASE_SIZE, "%.*s", (int)MIN(most, RELEASE_SIZE - 1), from);
	release[strcspn(release, " /")] = '\0';
}

void find_banner(const unsigned char *image, size_t size, char release[RELEASE_SIZE])
{
	const unsigned char *at = image, *end = image + size;

	release[0] = '\0';
	while (!*release && (at = memmem(at, end - at, BANNER, strlen(BANNER)))) {
		at += strlen(BANNER);
		if (at < end && isdigit(*at))
			copy_release(release, at, end - at);
	}
}

int kernel_image_refuse(const char *arch, const char *kind, struct error *err)
{
	error_usage(err, "this is no %s kernel image", arch);
	return error_fix(err,
			 "give %s, a build tree, a linux-image .deb, or apt:6.12; or check --arch",
			 kind);
}

int kernel_image_cut_short(struct error *err)
{
	error_usage(err, "this kernel image is cut short");
	return error_fix(err, "build or copy it again");
}
