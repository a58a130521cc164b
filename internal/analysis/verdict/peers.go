package verdict

// Peers counts the other queries that had the same choice, and those of them that filter.
type Peers struct{ Filter, Total int }

// atLeast reports whether some number of peers filter, and are some share of all.
func (p Peers) atLeast(n int, share float64) bool {
	return p.Filter >= n && float64(p.Filter) >= share*float64(p.Total)
}

// Mostly reports whether several peers filter, and nearly all.
func (p Peers) Mostly() bool { return p.atLeast(3, 0.8) }

// agree reports whether the peers filter: all of a few, all but one of more, or four in five.
func (p Peers) agree() bool { return p.unanimous() || p.Filter > 1 && p.Total-p.Filter == 1 }

// disagree reports whether there are several peers, and most of them do not filter.
func (p Peers) disagree() bool { return p.Total >= 3 && !p.atLeast(1, 0.5) }

// hardlyEver reports whether there are many peers, and fewer than one in ten filters.
func (p Peers) hardlyEver() bool { return p.Total > 10 && !p.atLeast(1, 0.1) }

// unanimous reports whether there are peers, and all or nearly all of them filter.
func (p Peers) unanimous() bool { return p.Mostly() || p.atLeast(1, 1) }

// overwhelm reports whether so many peers filter that the habit outweighs a sign against it.
func (p Peers) overwhelm() bool { return p.atLeast(8, 0.9) }
