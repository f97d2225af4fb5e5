/* SPDX-License-Identifier: MIT */
/* Booting this machine into another kernel, and having a command started again after each boot. */
#ifndef HOST_KEXEC_H
#define HOST_KEXEC_H

#include "common/schema.h"
#include "common/strv.h"

/* What a kernel is booted from. */
struct boot_entry {
	char *release, *image;
	char *initrd; /* may be NULL */
};

extern const struct schema boot_entry_schema;

/* What the command needs to know in the next boot. */
struct kexec_state {
	char *folder;		/* of the results, as an absolute path */
	char *cmdline;		/* the original kernel's */
	struct boot_entry home; /* that kernel; its image is NULL if it was not found */
	char *run;		/* the folder of the run that a boot was begun for, or NULL */
	char *release;		/* of that run's kernel */
	bool from_home;		/* the original kernel began that boot */
	bool started;		/* the run has */
	bool ending;		/* all that is left is the way home */
	uint64_t code;		/* the exit code then */
};

/* Fails with STATUS_SKIP, and the fix. */
int kexec_check(struct error *err);
/* Whether this boot is one that kexec_prepare() set up for a test. */
bool kexec_is_test_boot(void);

/* Whether the units are installed. */
bool kexec_is_pending(void);
/* Has systemd run our command line, and then @more, after each boot. Its output goes to @log. */
int kexec_install(const struct strv *more, const char *log, struct error *err);
/* Removes the units and the state. */
int kexec_cancel(struct error *err);

int kexec_state_load(struct kexec_state *state, struct error *err);
/* It is on the disk when this returns. */
int kexec_state_save(const struct kexec_state *state, struct error *err);
void kexec_state_free(struct kexec_state *state);

/* With @test, a panic or a hang of that kernel resets the machine. */
int kexec_prepare(const struct boot_entry *entry, const char *cmdline, bool test,
		  struct error *err);
/*
 * Shuts the machine down, into the kernel that is loaded or, without @loaded, through the firmware.
 * It waits to be stopped, and so always fails: with STATUS_INTERRUPTED if all goes well.
 */
int kexec_leave(bool loaded, struct error *err);

#endif
