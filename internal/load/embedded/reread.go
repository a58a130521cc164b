package embedded

import "slices"

// read finds the candidates. A name can be used above its definition, or be from another file, so
// it reads again for as long as that fills holes in queries, or in what the file defines for others.
func (r *reader) read(purpose purpose) {
	const most = 4
	r.lastChange, r.changed = r.lastChanges(), r.changedNames()
	for n := 1; ; n++ {
		r.readOnce(purpose)
		r.earlier = r.defined
		if purpose == forAGlance || n == most || r.copied >= maxCopied {
			return
		}
		learnt, watches := r.learn(r.wantedFor(purpose)), purpose == forQueries && r.watchCallers()
		if !learnt && !watches && (n > 1 || !r.passesQueries()) {
			return
		}
	}
}

// passesQueries reports whether a function takes a query, or one is named where it had no value yet.
func (r *reader) passesQueries() bool {
	for _, f := range r.defined.functions {
		if f.useKnown {
			return true
		}
	}
	for ref := range r.missed {
		if r.lookUp(ref).startsLikeSQL() {
			return true
		}
	}
	return false
}

// A purpose says which holes of a file are worth filling.
type purpose uint8

const (
	forQueries purpose = iota
	forExports
	forRuns    // those in what it hands to something that runs SQL
	forAGlance // none
)

func (r *reader) wantedFor(purpose purpose) []reference {
	if purpose == forRuns {
		return r.missedInRuns
	}
	wanted := r.wanted
	if purpose == forQueries {
		for _, c := range r.candidates {
			// Messages start with the same words as queries, and are far more.
			if len(c.missing) > 0 && (c.run || codeSign().MatchString(c.text.String) || statementShape().MatchString(c.text.String)) {
				wanted = append(wanted, c.missing...)
			}
		}
		return wanted
	}
	for _, f := range r.defined.functions {
		if slices.ContainsFunc(f.results, value.tells) {
			wanted = append(wanted, f.missing...)
		}
	}
	for _, class := range r.defined.classes {
		for _, v := range class.variables {
			for _, c := range v.values {
				wanted = append(wanted, c.missing...)
			}
		}
	}
	return wanted
}
