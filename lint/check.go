package lint

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/tombcheck/tombcheck/internal/engine/fault"
	"github.com/tombcheck/tombcheck/internal/output/suggest"
	"github.com/tombcheck/tombcheck/lint/config"
	"github.com/tombcheck/tombcheck/lint/facts"
)

// A checker applies rules to one project.
type checker struct {
	project *facts.Project
	config  *config.Config
	rules   map[string]*Rule
	ignores map[*facts.File][]*ignore
}

// check runs the rules, and settles precedence, ignore comments and severities.
func check(project *facts.Project, cfg *config.Config, rules []*Rule, ignores []*ignore) ([]Finding, error) {
	c := &checker{project, cfg, map[string]*Rule{}, map[*facts.File][]*ignore{}}
	for _, r := range rules {
		c.rules[r.Name] = r
	}
	for _, ig := range ignores {
		c.ignores[ig.Location.File] = append(c.ignores[ig.Location.File], ig)
	}

	findings, err := c.run(rules, false, nil)
	if err != nil {
		return nil, err
	}
	aboutIgnores, err := c.run(rules, true, c.outcomes(ignores, namesOf(rules)))
	if err != nil {
		return nil, err
	}
	findings = append(findings, aboutIgnores...)

	findings = sortedByPlace(findings)
	for i := range findings {
		findings[i].Severity = c.severity(findings[i])
		for j, call := range findings[i].AtCalls {
			findings[i].AtCalls[j].Severity = c.severity(call)
		}
	}
	dropUnquotableFixes(findings)
	fingerprint(findings)
	fingerprintCalls(findings)
	return findings, nil
}

// outcomes says what came of each ignore comment, once the other rules have run.
func (c *checker) outcomes(ignores []*ignore, names []string) []Ignore {
	outcomes := make([]Ignore, len(ignores))
	for i, ig := range ignores {
		out := ig.Ignore
		_, configured := c.config.SeverityAt(ig.Rule, ig.Location.Path())
		switch r := c.rules[ig.Rule]; {
		case r != nil:
			out.Nearest, out.Unused = ig.Rule, !ig.used && !ig.besideGap && c.enabledAt(r, ig.Location) && !r.ReadsIgnores
		case configured: // a rule of another program that shares the configuration
			out.Nearest = ig.Rule
		default:
			out.Nearest, _ = suggest.Nearest(ig.Rule, names)
		}
		outcomes[i] = out
	}
	return outcomes
}

// sortedByPlace sorts positions, as findings are too large to swap.
func sortedByPlace(findings []Finding) []Finding {
	order := make([]int, len(findings))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int {
		a, b := &findings[i], &findings[j]
		return cmp.Or(a.Location.Compare(b.Location), cmp.Compare(a.Rule, b.Rule), i-j)
	})
	sorted := make([]Finding, len(findings))
	for i, from := range order {
		sorted[i] = findings[from]
	}
	return sorted
}

// enabledAt reports whether a rule applies to the file of a location.
func (c *checker) enabledAt(r *Rule, at facts.Location) bool {
	if severity, set := c.config.SeverityAt(r.Name, at.Path()); set {
		return severity != config.Off
	}
	return !r.Strict || c.config.Preset == config.Strict
}

// enabled reports whether a rule may apply to some file.
func (c *checker) enabled(r *Rule) bool {
	if slices.ContainsFunc(c.config.Overrides, func(o config.Override) bool { return o.Rules[r.Name] > config.Off }) {
		return true
	}
	if severity, set := c.config.Rules[r.Name]; set {
		return severity != config.Off
	}
	return !r.Strict || c.config.Preset == config.Strict
}

// wanted reports whether the settings ask for a rule's finding, where it is and where it is called.
func (c *checker) wanted(r *Rule, f Finding) bool {
	if f.Call.IsValid() {
		if severity, _ := c.config.SeverityAt(r.Name, f.Call.Path()); severity == config.Off || c.config.Excludes(f.Call.Path()) {
			return false
		}
	}
	return f.Location.IsValid() && c.enabledAt(r, f.Location)
}

// run applies either the rules that read ignore comments or the others.
func (c *checker) run(rules []*Rule, readers bool, ignores []Ignore) ([]Finding, error) {
	var found findingSet
	for _, r := range rules {
		if r.ReadsIgnores != readers || !c.enabled(r) {
			continue
		}
		pass := &Pass{Project: c.project, Config: c.config, Ignores: ignores, options: c.config.Options[r.Name]}
		if err := apply(r, pass); err != nil {
			return nil, err
		}
		found.list = slices.Grow(found.list, len(pass.findings))
		for _, f := range pass.findings {
			f.Rule, f.Severity = r.Name, cmp.Or(f.Severity, r.Severity, config.Warning)
			if c.wanted(r, f) {
				found.add(place{r.Name, f.Location, f.Call}, f)
			}
		}
	}
	kept := make([]Finding, 0, len(found.list))
	for _, f := range found.list {
		yields := slices.ContainsFunc(c.rules[f.Rule].YieldsTo, func(better string) bool {
			_, forThisCall := found.outranks(place{better, f.Location, f.Call}, f)
			_, forAll := found.outranks(place{rule: better, at: f.Location}, f)
			return forThisCall || forAll
		})
		if !yields && !c.ignored(f) {
			kept = append(kept, f)
		}
	}
	return c.joinCalls(kept), nil
}

// apply runs a rule. A fault in one must not end the program that hosts it, which
// can be an editor's server.
func apply(r *Rule, pass *Pass) error {
	p, panicked := errors.AsType[*fault.Panic](fault.Catch(func() { r.Run(pass) }))
	if !panicked {
		return nil
	}
	named := fault.Panic{Cause: fmt.Sprintf("rule %s panicked: %v", r.Name, p.Cause), Place: p.Place}
	return named.Explain("that rule") // which may be the caller's own
}

func (c *checker) ignored(f Finding) (ignored bool) {
	ignored = f.Call.IsValid() && c.ignored(atCall(f))
	for _, ig := range c.ignores[f.Location.File] {
		if ig.covers(f) {
			ig.used, ignored = true, true
		}
	}
	return ignored
}

// severity applies the configuration to a finding. A finding that its rule made
// milder than usual, for want of evidence, is not raised along with the rest.
func (c *checker) severity(f Finding) config.Severity {
	severity := f.Severity
	if severity == config.Note && c.config.Preset == config.Strict {
		severity = config.Warning
	}
	configured, set := c.config.SeverityAt(f.Rule, f.Location.Path())
	switch {
	case !set:
		return severity
	case f.Severity < c.rules[f.Rule].Severity:
		return min(severity, configured)
	}
	return configured
}

// fingerprint identifies each finding by the text that it points at, without its
// layout, and by its rank among the copies in its file. Baselines store the
// result, so it must never change, and so it leaves out the message.
func fingerprint(findings []Finding) {
	type original struct{ path, rule, text string }
	copies := make(map[original]int, len(findings))
	for i := range findings {
		f := &findings[i]
		text := strings.Map(func(r rune) rune {
			switch r {
			case '"', '\'', '`', '(', ')', '{', '}', '-', ',':
				return -1
			}
			if unicode.IsSpace(r) {
				return -1
			}
			return unicode.ToLower(r)
		}, strings.ReplaceAll(f.Location.Text(), "!=", "<>"))
		key := original{f.Location.Path(), f.Rule, text}
		copies[key]++
		sum := sha256.Sum256([]byte(f.Rule + "\x00" + text))
		f.Fingerprint = hex.EncodeToString(sum[:8]) + "-" + strconv.Itoa(copies[key])
	}
}
