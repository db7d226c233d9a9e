package heap

// In a build with cgo, glibc reserves 64 MB of address space for each thread's malloc arena. Under ulimit -v that
// leaves none for Go's heap, which is fatal. The constructor runs before the Go runtime starts its threads.

/*
#include <malloc.h>

__attribute__((constructor)) static void use_single_arena(void) {
#ifdef M_ARENA_MAX
	mallopt(M_ARENA_MAX, 1);
#endif
}
*/
import "C"
