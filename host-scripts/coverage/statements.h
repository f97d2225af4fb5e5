/* SPDX-License-Identifier: MIT */
/* The part of outline_read() that is about C. */
#ifndef COVERAGE_STATEMENTS_H
#define COVERAGE_STATEMENTS_H

struct outline;

/* Marks the functions and statements of an outline whose directives are known. */
void statements_find(struct outline *outline);

#endif
