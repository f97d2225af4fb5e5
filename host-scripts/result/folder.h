/* SPDX-License-Identifier: MIT */
/* A run's record, kept in a folder. */
#ifndef RESULT_FOLDER_H
#define RESULT_FOLDER_H

#include "result/record.h"

#define DEFAULT_PARENT "kvmpress-results"

struct folder {
	struct record record;
	char *path;
	int dir;	/* -1 until the first save creates it */
	int reserve;	/* a file without a name, or -1 */
	text_map early; /* what was appended before then */

	/* Sees the result each time that it is saved. May be NULL. */
	void (*on_save)(void *context, const struct result *result);
	void *context;
};

/*
 * Checks that @path is new or empty, and creates nothing. NULL means a name from the time. Call
 * folder_free() after a failure too.
 */
int folder_init(struct folder *folder, const char *path, struct error *err);
void folder_free(struct folder *folder);

/* That check and that name, for a folder that holds several results. */
int folder_check_new(const char *path, struct error *err);
char *folder_default_path(void);
/* Creates a folder of such a name, which no other command then gets. Returns it, or NULL. */
char *folder_create_default(struct error *err);

#endif
