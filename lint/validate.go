package lint

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
)

// Validate reports whether rules can run together. Each needs a Run function, and
// a name of its own that settings, baselines and ignore comments can all spell.
func Validate(rules []*Rule) error {
	seen := map[string]bool{}
	for i, r := range rules {
		switch {
		case r == nil:
			return fmt.Errorf("the rule at index %d is nil", i)
		case r.Name == "" || strings.Trim(r.Name, "abcdefghijklmnopqrstuvwxyz0123456789-") != "":
			return fmt.Errorf("bad rule name %q: use lower-case letters, digits and hyphens", r.Name)
		case seen[r.Name]:
			return fmt.Errorf("two rules are named %s", r.Name)
		case r.Run == nil:
			return fmt.Errorf("rule %s has no Run function", r.Name)
		}
		seen[r.Name] = true
	}
	return nil
}

func (opts Options) validate(fsys fs.FS) error {
	if slices.Contains(opts.Fallbacks, nil) {
		return errors.New("a fallback parser is nil")
	}
	// A mistyped path would otherwise pass for clean.
	for _, name := range opts.Paths {
		if !fs.ValidPath(path.Clean(name)) {
			return fmt.Errorf("cannot check %s: a path must start from the root, and stay in it", name)
		}
		if _, err := fs.Stat(fsys, path.Clean(name)); err != nil {
			return fmt.Errorf("cannot check %s: %w", name, err)
		}
	}
	return Validate(opts.Rules)
}
