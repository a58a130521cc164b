package jinja

import (
	"slices"
	"strings"

	"github.com/tombcheck/tombcheck/lint/facts"
)

// A fork is an unknown condition at one place.
type fork struct {
	site   facts.Location // in the rendered template
	offset int            // of the tag in its own document
	id     string         // of the condition, without negation
}

// forks holds one copy of each fork that an exploration has met, so that branches are small keys.
type forks map[fork]*fork

func (known forks) intern(f fork) *fork {
	first := known[f]
	if first == nil {
		first = new(f)
		known[f] = first
	}
	return first
}

// A branch is one outcome of a fork.
type branch struct {
	*fork
	outcome bool
}

func (b branch) opposite() branch {
	b.outcome = !b.outcome
	return b
}

// A step is a branch that a run took.
type step struct {
	branch
	reason string
}

// choices are the decisions of one run.
type choices struct {
	world   *world // nil if the run is not part of an exploration
	forks   forks
	decided map[string]bool
	// pinned holds the unknown values that were decided to equal some constant.
	pinned map[string]bool
	trace  []step
	taken  map[branch]bool
	asked  []string // the host's questions
}

// assume gives a condition an outcome, unless earlier ones settle it, and returns what holds.
func (c *choices) assume(id string, outcome bool) bool {
	if earlier, ok := c.decided[id]; ok {
		return earlier
	}
	if c.decided == nil {
		c.decided, c.pinned, c.taken = map[string]bool{}, map[string]bool{}, map[branch]bool{}
	}
	if subject, _, ok := strings.Cut(id, equalsMark); ok && outcome {
		outcome = !c.pinned[subject]
		c.pinned[subject] = true
	}
	c.decided[id] = outcome
	return outcome
}

// decide returns this run's outcome for an unknown condition.
func (r *Run) decide(u Unknown) bool {
	r.spend(50)
	c := &r.choices
	id, negated := strings.CutPrefix(u.id(), negationMark)
	if c.forks == nil {
		c.forks = forks{}
	}
	b := branch{c.forks.intern(fork{r.site(), r.tag.Start, id}), !negated}
	if c.world != nil {
		b = c.world.prefer(b)
	}
	b.outcome = c.assume(id, b.outcome)
	if !c.taken[b] {
		c.taken[b] = true
		c.trace = append(c.trace, step{b, u.reason()})
	}
	return b.outcome != negated
}

// Decide returns this run's answer to a question of the host's, such as
// "is_incremental". It is false at first, and [Explore] always tries both.
func (r *Run) Decide(name string) bool {
	c := &r.choices
	if !slices.Contains(c.asked, name) {
		c.asked = append(c.asked, name)
	}
	return c.world != nil && slices.Contains(c.world.affirmed, name)
}

// Guessed reports whether the run has chosen an outcome for an unknown condition.
func (r *Run) Guessed() bool { return len(r.choices.trace) > 0 }
