/*
 * Does a known amount of something, for the tests of "record".
 *
 * usage: workload close COUNT    closes descriptor 4242, which nothing else does
 *        workload fault COUNT    touches that many new pages of 64 KiB, from 0x200000000
 *        workload spin COUNT     goes round that many thousand times in spin(), called by outer()
 */
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define STEP 0x10000

static __attribute__((noinline)) void spin(long count)
{
	for (volatile long i = 0; i < 1000 * count; i++)
		;
}

static __attribute__((noinline)) void outer(long count)
{
	spin(count);
}

static int fault(long count)
{
	volatile char *pages = mmap((void *)0x200000000, count * STEP, PROT_WRITE,
				    MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);

	if (pages == MAP_FAILED)
		return 1;
	madvise((void *)pages, count * STEP, MADV_NOHUGEPAGE);
	for (long i = 0; i < count; i++)
		pages[i * STEP] = 1;
	return 0;
}

int main(int argc, char **argv)
{
	long count = argc == 3 ? strtol(argv[2], NULL, 10) : 0;

	if (argc != 3)
		return 2;
	if (!strcmp(argv[1], "fault"))
		return fault(count);
	if (!strcmp(argv[1], "spin"))
		outer(count);
	else
		while (count--)
			close(4242);
	return 0;
}
