package load

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/tombcheck/tombcheck/internal/files/walk"
	"github.com/tombcheck/tombcheck/internal/load/dbt"
	"github.com/tombcheck/tombcheck/internal/load/unit"
	"github.com/tombcheck/tombcheck/lint/ast"
)

// A choice is a dialect and the evidence for it. The zero value is no choice.
type choice struct {
	dialect ast.Dialect
	adapter string // dbt's name for the warehouse, if the evidence gives it
	reason  string
}

var noEvidence = choice{reason: "as nothing shows which it is (set it with --dialect)"}

func (c choice) String() string { return fmt.Sprintf("dialect %v, %s", c.dialect, c.reason) }

// byName returns the choice for the name of a dbt adapter or a SQLFluff dialect.
func byName(name, file string) choice {
	dialect, err := ast.ParseDialect(name)
	switch name {
	case "glue", "fabricspark", "hive":
		dialect, err = ast.Databricks, nil
	case "alloydb", "greenplum", "timescaledb":
		dialect, err = ast.Postgres, nil
	}
	if err != nil {
		return choice{reason: fmt.Sprintf("as %s names %.40q, which has no dialect here", file, name)}
	}
	return choice{dialect: dialect, reason: "from " + file}
}

func byAdapter(name, file string) choice {
	c := byName(name, file)
	c.adapter = name
	return c
}

func (l *loader) configured() bool { return l.Config.Dialect != ast.Generic }

// projectDialect chooses a dbt project's dialect. A configured one has no reason.
func (l *loader) projectDialect(p *dbt.Project) choice {
	if l.configured() {
		return choice{dialect: l.Config.Dialect}
	}
	// A copied project often keeps its profile's name and changes its warehouse, so
	// a profile in another project's folder says less than this one's .sqlfluff.
	var own, borrowed, requirements []string
	for _, file := range l.listing.Files {
		switch {
		case isRequirements(file):
			requirements = append(requirements, file)
		case !isProfiles(file):
		case l.projectOf(file) == nil || walk.Within(p.Dir, l.projectOf(file).Dir):
			own = append(own, file)
		default:
			borrowed = append(borrowed, file)
		}
	}
	profile := func(file string) []string { return l.profileAdapters(file, p.Profile) }
	for _, detect := range []func() choice{
		func() choice { return nearestAdapter(p.Dir, own, profile) },
		func() choice { return l.fromSQLFluff(p.Dir) },
		func() choice { return nearestAdapter(p.Dir, borrowed, profile) },
		func() choice { return nearestAdapter(p.Dir, requirements, l.requiredAdapters) },
		func() choice { return l.fromSyntax(p) },
	} {
		if c := detect(); c != (choice{}) {
			return c
		}
	}
	return noEvidence
}

// projectOf returns the innermost project whose folder holds a file, or nil.
func (l *loader) projectOf(file string) (innermost *dbt.Project) {
	for _, p := range l.projects {
		if walk.Within(file, p.Dir) && (innermost == nil || walk.Within(p.Dir, innermost.Dir)) {
			innermost = p
		}
	}
	return innermost
}

// nearestAdapter reads the files that are nearest to dir and name any adapter.
// They must agree: a package that is tested on five warehouses has no dialect.
func nearestAdapter(dir string, files []string, adapters func(file string) []string) choice {
	for ; ; dir = path.Dir(dir) {
		for _, near := range []func(string) bool{
			func(file string) bool { return path.Dir(file) == dir },
			func(file string) bool { return path.Dir(file) != dir && walk.Within(file, dir) },
		} {
			var choices []choice
			for _, file := range files {
				if near(file) {
					for _, adapter := range adapters(file) {
						choices = append(choices, byAdapter(adapter, file))
					}
				}
			}
			if slices.ContainsFunc(choices, func(c choice) bool { return c.dialect != choices[0].dialect }) {
				return choice{}
			} else if len(choices) > 0 {
				return choices[0]
			}
		}
		if dir == "." {
			return choice{}
		}
	}
}

// fromSyntax needs only a few files to agree, since a project runs on one warehouse.
func (l *loader) fromSyntax(p *dbt.Project) choice {
	l.guessed = true
	var clues []clue
	for _, name := range l.listing.Files {
		if !isScript(name) || l.projectOf(name) != p || !p.Claims(name) {
			continue
		}
		if file, err := l.tree.Read(name); err == nil && !definesMacros(file.Text) {
			clues = append(clues, findClue(file.Text))
		}
	}
	return prevailing(clues, min(1+len(clues)/20, 5))
}

// definesMacros reports whether a file says nothing of the dialect, as a macro can have
// a form for each warehouse.
func definesMacros(text string) bool { return strings.Contains(text, "endmacro") }

// chooseScriptDialects sets the dialect of each script, and returns a notice for
// each dialect.
func (l *loader) chooseScriptDialects(scripts []*unit.Unit, clues []clue) []string {
	choices, byFolder := make([]choice, len(scripts)), map[string]choice{}
	var undeclared []clue
	for i, u := range scripts {
		dir := path.Dir(u.Location.Path())
		if _, known := byFolder[dir]; !known {
			byFolder[dir] = l.fromSQLFluff(dir)
		}
		if choices[i] = byFolder[dir]; choices[i] == (choice{}) {
			undeclared = append(undeclared, clues[i])
		}
	}
	// Scripts can be for several databases, so one in twenty must show a dialect
	// before the rest are taken to share it, or half by its everyday forms.
	rare := slices.DeleteFunc(slices.Clone(undeclared), func(c clue) bool { return c.everyday })
	common := cmp.Or(prevailing(rare, max(len(undeclared)/20, 2)), prevailing(undeclared, max(len(undeclared)/2, 3)))
	var tally tally
	for i, u := range scripts {
		if choices[i] == (choice{}) {
			choices[i] = l.undeclaredScript(u.Location.Path(), clues[i], common)
			u.BorrowedDialect = choices[i].dialect != clues[i].dialect
		}
		if u.Dialect = choices[i].dialect; l.reported(u) {
			tally.add(choices[i])
		}
	}
	return tally.notices()
}

// undeclaredScript chooses for a script that SQLFluff's settings do not cover. A
// project at the root lends no dialect: its folder is the whole repository, which
// can hold an application's migrations too.
func (l *loader) undeclaredScript(file string, own clue, common choice) choice {
	p := l.projectOf(file)
	switch {
	case own.mixed:
		return noEvidence
	case p != nil && p.Dir != "." && l.choices[p].dialect != ast.Generic && own.allows(l.choices[p].dialect):
		return choice{dialect: l.choices[p].dialect, reason: "as in dbt project " + p.Name}
	case common != (choice{}) && own.allows(common.dialect):
		return common
	case own.dialect != ast.Generic:
		return own.choice()
	}
	return noEvidence
}

// A tally counts scripts by dialect, and keeps the first reason for each.
type tally struct {
	choices []choice
	counts  []int
}

func (t *tally) add(c choice) {
	i := slices.IndexFunc(t.choices, func(seen choice) bool { return seen.dialect == c.dialect })
	if i < 0 {
		i, t.choices, t.counts = len(t.choices), append(t.choices, c), append(t.counts, 0)
	}
	t.counts[i]++
}

func (t *tally) notices() []string {
	var notices []string
	for i, c := range t.choices {
		subject := "SQL scripts"
		if len(t.choices) > 1 && t.counts[i] == 1 {
			subject = "1 SQL script"
		} else if len(t.choices) > 1 {
			subject = fmt.Sprintf("%d SQL scripts", t.counts[i])
		}
		notices = append(notices, fmt.Sprintf("%s: %v", subject, c))
	}
	return notices
}
