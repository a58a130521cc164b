package parallel

import (
	"testing"

	"github.com/tombcheck/tombcheck/internal/engine/fault"
)

func TestFirstPanicReachesTheCaller(t *testing.T) {
	var graph Graph
	last := graph.Add(func() { panic("the cause") })
	for range 100 {
		last = graph.Add(func() { panic("an effect") }, last)
	}
	err := fault.Catch(func() { _ = graph.Run(t.Context()) })
	if want := fault.Prefix + "the cause"; err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}
