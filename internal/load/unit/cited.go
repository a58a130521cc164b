package unit

import (
	"sync"

	"github.com/tombcheck/tombcheck/lint/facts"
)

// Cited is the set of other files that the facts about a unit point into, as they do at a
// filter in a macro. It is safe for concurrent use, and a nil one takes no notes.
type Cited struct{ files sync.Map }

// Add notes that a fact points into a file.
func (c *Cited) Add(file *facts.File) {
	if c != nil {
		c.files.Store(file, true)
	}
}

// Has reports whether a fact may point into a file.
func (c *Cited) Has(file *facts.File) bool {
	if c == nil {
		return true
	}
	_, has := c.files.Load(file)
	return has
}
