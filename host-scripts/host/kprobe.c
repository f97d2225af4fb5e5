// SPDX-License-Identifier: MIT
/* Adds and removes kprobes through tracefs. */
#include "host/kprobe.h"

#include "common/file.h"
#include "kernelfs/kernelfs.h"

/* Without O_APPEND, a write would remove everybody else's probes. */
static int open_events(void)
{
	auto_close int tracefs = kernelfs_open("tracefs");

	return openat(tracefs, "kprobe_events", O_WRONLY | O_APPEND | O_CLOEXEC);
}

/*	ffffffffc0a1b2c0 t kvm_age_gfn	[kvm] */
static bool is_listed(const char *name, int length)
{
	auto_free char *symbols = file_read(AT_FDCWD, "/proc/kallsyms");
	auto_free char *word = xasprintf(" %.*s", length, name);

	for (const char *at = symbols; at && (at = strstr(at, word)); at++)
		if (strchr("\t\n", at[length + 1]))
			return true;
	return !symbols;
}

/* Where kprobes use ftrace, a missing function gives the same EINVAL as a forbidden one. */
static int refuse(const char *place, struct error *err)
{
	int length = (int)strcspn(place, " "), errnum = errno;

	if (errnum == ENOENT || !is_listed(place, length)) {
		error_set(err, STATUS_INVALID, "this kernel has no function %.*s", length, place);
		return error_fix(
			err,
			"if the compiler inlined it, mark it noinline; /proc/kallsyms lists what there is");
	}
	errno = errnum;
	if (errno == EADDRNOTAVAIL)
		return error_set(err, STATUS_INVALID,
				 "this kernel has several functions called %.*s", length, place);
	return error_sys_as(err, STATUS_INVALID, "the kernel refuses a probe on %.*s", length,
			    place);
}

int kprobe_add(struct journal *journal, const char *name, const char *place, struct error *err)
{
	auto_free char *line = xasprintf("p:%s %s\n", name, place);
	auto_close int events = open_events();

	if (events < 0) {
		error_sys_as(err, STATUS_SKIP, "cannot probe kernel functions");
		return error_fix(err, "the kernel needs CONFIG_KPROBE_EVENTS, without lockdown");
	}
	if (journal_add(journal, CHANGE_KPROBE, name, NULL, err))
		return -1;
	return write_all(events, line, strlen(line)) ? refuse(place, err) : 0;
}

bool kprobe_try(struct journal *journal, const char *name, char type, const char *place)
{
	auto_free char *line = xasprintf("%c:%s %s\n", type, name, place);
	auto_close int events = open_events();
	struct error ignored;

	return events >= 0 && !journal_add(journal, CHANGE_KPROBE, name, NULL, &ignored) &&
	       !write_all(events, line, strlen(line));
}

int kprobe_remove(const char *name, const char *unused, struct error *err)
{
	auto_free char *line = xasprintf("-:%s\n", name);
	auto_close int events = open_events();

	if (events < 0 || (write_all(events, line, strlen(line)) && errno != ENOENT))
		return error_sys(err, "cannot remove the kprobe %s", name);
	return 0;
}
