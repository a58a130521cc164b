package lint

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"slices"

	"github.com/tombcheck/tombcheck/internal/marker"
	"github.com/tombcheck/tombcheck/internal/source"
	"github.com/tombcheck/tombcheck/internal/suggest"
	"github.com/tombcheck/tombcheck/lint/config"
	"github.com/tombcheck/tombcheck/lint/facts"
)

// settings returns the configuration of a run, checked against its rules.
func settings(tree *source.Tree, opts Options) (*config.Config, error) {
	cfg := cmp.Or(opts.Config, &config.Config{})
	if _, err := fs.Stat(tree.FS, config.FileName); err == nil && opts.Config == nil {
		file, err := tree.Read(config.FileName)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", config.FileName, err)
		}
		if cfg, err = config.Parse(file); err != nil {
			return nil, err
		}
	}
	var names []string
	for _, r := range opts.Rules {
		if slices.Contains(names, r.Name) || r.Name == "" || r.Run == nil {
			return nil, fmt.Errorf("rule %q needs a name of its own and a Run function", r.Name)
		}
		names = append(names, r.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(cfg.Rules)) {
		if len(names) > 0 && !slices.Contains(names, name) {
			return nil, locate(cfg.RuleLocation(name), fmt.Errorf("unknown rule %q: %s", name, suggest.Hint(name, names)))
		}
	}
	for _, pattern := range slices.Sorted(maps.Keys(cfg.Tables)) {
		if err := marker.Check(cfg.Tables[pattern]); err != nil {
			return nil, locate(cfg.Tables[pattern].Location, err)
		}
	}
	return cfg, nil
}

func locate(at facts.Location, err error) error {
	if !at.IsValid() {
		return err
	}
	return fmt.Errorf("%s: %w", at, err)
}
