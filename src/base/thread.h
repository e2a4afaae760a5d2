/* Running a short job on another CPU, in parallel with the caller. */
#pragma once

#include <pthread.h>
#include <stdbool.h>

/* Returns false if no other CPU or no thread is available. The caller must then do the job. */
bool thread_start_on_other_cpu(pthread_t *thread, void *(*job)(void *context), void *context);
