package embedded

import (
	"slices"

	"github.com/tombcheck/tombcheck/internal/analysis/naming"
	"github.com/tombcheck/tombcheck/internal/files/source"
	"github.com/tombcheck/tombcheck/lint/facts"
)

// A textID is the same for a string wherever a list, an object or an import has carried it.
type textID struct {
	text  string
	start facts.Location
}

func idOf(t source.Text) textID {
	if t.String == "" {
		return textID{}
	}
	return textID{t.String, t.Segments[0].At}
}

// A run is a call that is given a text to run as it is.
type run struct {
	open, start int // the indexes of its bracket, and of the argument
	in          *scope
	text        source.Text
}

// noteRuns records the texts that are run by the call whose arguments open at a token.
func (r *reader) noteRuns(open int) {
	copied := r.copied // the same values are paid for when their own tokens are reached
	defer func() { r.copied = copied }()
	for start, end := range r.commaSeparated(open) {
		if r.at(start+1).text == "=" {
			start += 2
		}
		runsText, runsRequest := r.useOf(start, end) == runs, r.takesRequest(start, open)
		if !runsText && !runsRequest {
			continue
		}
		r.missing = r.missing[:0]
		v := r.argument(start, end)
		r.missedInRuns = append(r.missedInRuns, r.missing...)
		if slices.ContainsFunc(r.tokens[min(start, end):end], func(t token) bool { return r.extended[t.text] }) {
			continue
		}
		if runsText {
			r.noteRun(v, run{open: open, start: start})
		}
		if runsRequest && !r.changed[r.at(start).text] && !r.isHandedOver(start, open) {
			r.noteRequest(v, run{open: open, start: start})
		}
	}
}

// isHandedOver reports whether the variable at a token was the first argument of an earlier call, which can have changed it.
func (r *reader) isHandedOver(variable, open int) bool {
	for i := max(open-resultReach, 1); i < open && r.at(variable).kind == wordToken; i++ {
		if r.at(i).text == r.at(variable).text && r.at(i-1).text == "(" && !naming.ShowsText(r.callee(i-1)) && !naming.Executes(r.callee(i-1)) {
			return true
		}
	}
	return false
}

// noteRequest follows an object with a statement in it, as in {query: {query: sql}}.
func (r *reader) noteRequest(request value, call run) {
	for name, field := range request.fields {
		if naming.HoldsStatement(name) {
			r.noteRun(field, call)
			r.noteRequest(field, call)
		}
	}
}

func (r *reader) noteRun(v value, call run) {
	for _, form := range v.forms() {
		for _, text := range append(r.instances(form, r.scope, 0), form) {
			if startsLikeSQL(text.String) && !r.isFilteredLater(text.String) {
				r.ran[idOf(text)] = run{call.open, call.start, r.scope, text}
			}
		}
	}
}

// lastRun returns the last call in the file that runs a query.
func (r *reader) lastRun(c *candidate) (last run, found bool) {
	for _, form := range c.forms() {
		if call, ran := r.ran[idOf(form)]; ran && call.open >= last.open {
			last, found = call, true
		}
	}
	return last, found
}

// markRuns marks the candidates that are run, in this file or in another.
func (r *reader) markRuns() {
	isRunElsewhere := func(form source.Text) bool { return r.modules != nil && r.modules.isRun(idOf(form)) }
	for _, c := range r.candidates {
		if _, found := r.lastRun(c); !c.run && (found || slices.ContainsFunc(c.forms(), isRunElsewhere)) {
			c.run, c.shared = true, true // code that is not followed can have made a longer copy of it
		}
	}
}
