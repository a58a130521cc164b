package dbt

import (
	"github.com/tombcheck/tombcheck/internal/engine/memo"
	"github.com/tombcheck/tombcheck/internal/files/yamlmap"
	"github.com/tombcheck/tombcheck/internal/template/jinja"
	"github.com/tombcheck/tombcheck/lint/facts"
)

// A Cache holds what was parsed and rendered in one version of a tree, for the next. It
// goes by the identity of files, so the trees must share their Known files. Loads that
// use it must not overlap. The zero value is empty.
type Cache struct {
	yaml   memo.Memo[*facts.File, parsedYAML]
	blocks memo.Memo[scanning, scanned]
	// projects holds the last complete load of each project, by folder.
	projects map[string]*projectVersion
}

type parsedYAML struct {
	doc  yamlmap.Node
	gaps []facts.Gap
}

type scanning struct {
	file *facts.File
	opts jinja.Options
	tag  string
}

type scanned struct {
	blocks []*jinja.Macro
	gaps   []facts.Gap
}

// Sweep forgets the files that no load has read since the last sweep.
func (c *Cache) Sweep() {
	c.yaml.Sweep()
	c.blocks.Sweep()
}

func (c *Cache) parseYAML(file *facts.File, parse func() parsedYAML) parsedYAML {
	if c == nil {
		return parse()
	}
	return c.yaml.Get(file, parse)
}

func (c *Cache) scan(of scanning, scan func() scanned) scanned {
	if c == nil {
		return scan()
	}
	return c.blocks.Get(of, scan)
}
