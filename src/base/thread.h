/* A short job that runs beside its caller. */
#pragma once

#include <pthread.h>
#include <stdbool.h>

/* Returns false if there is no other CPU or no thread to be had: the caller then does the job. */
bool thread_start_aside(pthread_t *thread, void *(*job)(void *context), void *context);
