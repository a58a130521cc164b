package source

import (
	"io/fs"
	"slices"
	"sync"

	"github.com/tombcheck/tombcheck/lint/facts"
)

// An Edit is two versions of one file.
type Edit struct{ Before, After *facts.File }

// Reread returns the tree of a file system that differs from t's in the named files at most,
// and the edits among those. The other files keep their identity, and are not read again.
// It reports false unless t has read all the named files, and can still read them.
func (t *Tree) Reread(fsys fs.FS, names []string) (next *Tree, edits []Edit, ok bool) {
	next = &Tree{FS: fsys, Known: t.Known, files: t.readers()}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		read, known := next.files[name]
		if !known {
			return nil, nil, false
		}
		delete(next.files, name)
		before, errBefore := t.Read(name)
		after, errAfter := next.Read(name)
		switch {
		case errBefore != nil || errAfter != nil:
			return nil, nil, false
		case before.Text == after.Text:
			next.files[name] = read
		default:
			t.Known.Forget([2]string{name, before.Text}) // no sweep may come for hours
			edits = append(edits, Edit{before, after})
		}
	}
	return next, edits, true
}

// Watch returns the paths that f asks the tree for. Nothing else may use the tree meanwhile.
func (t *Tree) Watch(f func()) map[string]bool {
	t.asked = &sync.Map{}
	defer func() { t.asked = nil }()
	f()
	paths := map[string]bool{}
	for path := range t.asked.Range {
		paths[path.(string)] = true
	}
	return paths
}

// Include is like [Tree.Read], for a file that another one takes text from.
func (t *Tree) Include(path string) (*facts.File, error) {
	t.included.Store(path, true)
	return t.Read(path)
}

// IsIncluded reports whether [Tree.Include] was asked for a path.
func (t *Tree) IsIncluded(path string) bool {
	_, included := t.included.Load(path)
	return included
}
