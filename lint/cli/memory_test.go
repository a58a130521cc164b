package cli

import "testing"

func TestHeapGoals(t *testing.T) {
	for _, c := range []struct{ live, check, server uint64 }{ // in megabytes
		{4, 420, 154},
		{200, 600, 350},
		{320, 630, 450},
		{400, 630, 500},
		{600, 750, 900},
		{1000, 1500, 1500},
	} {
		var paced collector
		paced.setLarge(largeHeap)
		check := paced.goal(c.live<<20) >> 20
		paced.serving.Store(true)
		if server := paced.goal(c.live<<20) >> 20; check != c.check || server != c.server {
			t.Errorf("with %d MB live, the goals are %d and %d, want %d and %d", c.live, check, server, c.check, c.server)
		}
	}
}
