// Package offheap allocates large pointer-free regions outside the Go heap.
// Pages count as memory only once they are touched, and go back to the system
// the moment a region is freed, which is what lets a memory budget hold.
package offheap

import (
	"fmt"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Alloc returns size zeroed bytes. Like make, it panics if there is no room.
func Alloc(size int) []byte {
	const flags = unix.MAP_ANON | unix.MAP_PRIVATE | unix.MAP_NORESERVE
	region, err := unix.Mmap(-1, 0, size, unix.PROT_READ|unix.PROT_WRITE, flags)
	if err != nil {
		panic(fmt.Errorf("cannot reserve %d bytes of memory: %w", size, err))
	}
	preferHugePages(region)
	return region
}

// Free releases a region exactly as Alloc returned it. Nil is ignored.
func Free(region []byte) {
	if region != nil {
		_ = unix.Munmap(region) // fails only for a slice that is no region
	}
}

// Discard gives back the memory of a region's first n bytes, which must not be read again.
func Discard(region []byte, n int) {
	_ = unix.Madvise(region[:n-n%unix.Getpagesize()], unix.MADV_DONTNEED) // it is only advice
}

// Move fills dst from the start of a region, and discards that as it goes.
func Move(dst, region []byte) {
	const step = 1 << 20
	for done := 0; done < len(dst); {
		done += copy(dst[done:min(done+step, len(dst))], region[done:])
		Discard(region, done)
	}
}

// View returns b as a slice of T, which must hold no pointers. b must be aligned for T.
func View[T any](b []byte) []T {
	var element T
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(b))), len(b)/int(unsafe.Sizeof(element)))
}

// At returns the T at the start of b, on the same terms as View.
func At[T any](b []byte) *T {
	var element T
	return (*T)(unsafe.Pointer(unsafe.SliceData(b[:unsafe.Sizeof(element)])))
}
