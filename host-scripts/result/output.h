/* SPDX-License-Identifier: MIT */
/* A folder within a result's, for another program's files. */
#ifndef RESULT_OUTPUT_H
#define RESULT_OUTPUT_H

#include "result/folder.h"

/* Creates it, and returns its descriptor or -1. Inside the lab it is elsewhere for now. */
int output_create(const struct folder *folder, const char *name, struct error *err);
/* Inside the lab, hands its files out and removes them. Adds the names of those that cannot go. */
void output_ship(const struct folder *folder, const char *name, int dir, struct strv *left);
/* Stores what output_ship() sent. Returns whether @message was of that kind. */
bool output_replay(struct folder *folder, const json_t *message);

#endif
