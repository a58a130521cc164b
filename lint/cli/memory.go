package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
)

// Garbage is not collected below smallHeap, and only sparingly below largeHeap. A check
// of several versions of the files keeps more, and has versionsHeap in place of that.
const (
	smallHeap    = 420 << 20
	largeHeap    = 630 << 20
	versionsHeap = 800 << 20
)

// A server shares its machine with an editor all day, and keeps its heap near serverHeap. It
// gets there in steps: the more the live heap has grown, the further a collection overruns its goal.
const (
	serverHeap = 450 << 20
	serverStep = 150 << 20
)

// A collector keeps the garbage collector away from a small heap. Much of what a check
// allocates lives to its end, so early collections cost a quarter of its time and free
// little. Most projects finish without one. A nil collector leaves the process as it is.
type collector struct {
	large   atomic.Uint64
	serving atomic.Bool
}

// startCollector returns nil if the user has set GOGC.
func startCollector() *collector {
	if os.Getenv("GOGC") != "" {
		return nil
	}
	c := &collector{}
	c.setLarge(largeHeap)
	c.keepPacing()
	return c
}

// setLarge takes effect after the next collection.
func (c *collector) setLarge(size uint64) {
	if c != nil {
		c.large.Store(size)
	}
}

// serve suits the collector to a server.
func (c *collector) serve() {
	if c != nil {
		c.serving.Store(true)
		c.pace()
	}
}

// keepPacing calls pace now, and after each collection.
func (c *collector) keepPacing() {
	c.pace()
	runtime.AddCleanup(new([64]byte), (*collector).keepPacing, c)
}

// pace sets the size of heap at which the next collection is due.
func (c *collector) pace() {
	const smallest = 4 << 20 // the runtime counts a smaller heap as this large
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	live := max(sample[0].Value.Uint64(), smallest)
	debug.SetGCPercent(int(100 * (c.goal(live) - live) / live))
}

// goal returns three times the live heap, within the small and the large size, or a server's
// next step. Near the upper size it allows a quarter as much again, and past it half, since
// there is then no size to keep to.
func (c *collector) goal(live uint64) uint64 {
	wanted, most := max(3*live, smallHeap), c.large.Load()
	if c.serving.Load() {
		wanted, most = live+serverStep, serverHeap
	}
	if live > most {
		return live * 3 / 2
	}
	return max(min(wanted, most), live*5/4)
}
