package fault

import (
	"errors"
	"strings"
	"sync"
	"testing"
)

func first(items []int) int { return items[0] }

func TestGuard(t *testing.T) {
	for name, f := range map[string]func(){
		"directly":              func() { first(nil) },
		"passed on":             func() { panic(Catch(func() { first(nil) })) },
		"through deferred code": func() { sync.OnceValue(func() int { return first(nil) })() },
	} {
		err := Guard(func() error { f(); return nil })
		const want = Prefix + "runtime error: index out of range [0] with length 0, in fault.first (fault_test.go:"
		if !Is(err) || !strings.HasPrefix(err.Error(), want) || !strings.Contains(err.Error(), "a bug in tombcheck") {
			t.Errorf("%s: got %v", name, err)
		}
	}
	if err := Guard(func() error { return errors.ErrUnsupported }); !errors.Is(err, errors.ErrUnsupported) || Is(err) {
		t.Errorf("a plain error became %v", err)
	}
}
