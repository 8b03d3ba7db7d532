package offheap

import "golang.org/x/sys/unix"

// preferHugePages spares hash tables and sorts most of their page faults and TLB misses.
func preferHugePages(region []byte) {
	if len(region) >= 4<<20 {
		_ = unix.Madvise(region, unix.MADV_HUGEPAGE) // only advice
	}
}
