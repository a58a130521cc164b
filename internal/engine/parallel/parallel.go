// Package parallel spreads a loop over the cores.
package parallel

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/tombcheck/tombcheck/internal/engine/fault"
)

// Each calls do for each number below n. The calls start in order, and each one
// that starts finishes, so a call may wait for an earlier one. Each stops early,
// with the context's error, if the context ends.
//
// If a call panics, Each stops early too, and then panics in the caller's goroutine, as a plain loop would.
func Each(ctx context.Context, n int, do func(i int)) error {
	var next atomic.Int64
	var workers sync.WaitGroup
	var failed earliestFault
	for range min(n, runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			for ctx.Err() == nil {
				i := int(next.Add(1)) - 1
				if i >= n {
					return
				}
				if err := fault.Catch(func() { do(i) }); err != nil {
					next.Store(int64(n))
					failed.note(i, err)
				}
			}
		})
	}
	if workers.Wait(); failed.err != nil {
		panic(failed.err)
	}
	return ctx.Err()
}

// An earliestFault keeps the panic of the first call that has one. A later call may have
// waited for that one, and failed only on what it left undone.
type earliestFault struct {
	mu   sync.Mutex
	call int
	err  error
}

func (e *earliestFault) note(call int, err error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.err == nil || call < e.call {
		e.call, e.err = call, err
	}
}

// Map returns the result of f for each item. It leaves zero values once the context ends.
func Map[In, Out any](ctx context.Context, items []In, f func(In) Out) []Out {
	results := make([]Out, len(items))
	_ = Each(ctx, len(items), func(i int) { results[i] = f(items[i]) }) // the caller has the context
	return results
}
