package rules

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"github.com/tombcheck/tombcheck/lint"
	"github.com/tombcheck/tombcheck/lint/config"
	"github.com/tombcheck/tombcheck/lint/facts"
)

// eachLoss describes each lost marker that a rule wants, if the analysis finds it worth a note or a warning.
func eachLoss(pass *lint.Pass, wanted func(*facts.Flow) bool, report func(*facts.Flow, lint.Finding)) {
	others := sync.OnceValue(func() map[facts.Location][]lint.Step { return likewise(pass.Project) })
	for _, q := range pass.Project.Queries {
		for _, flow := range q.Flows {
			if flow.Verdict.Level > facts.Silent && flow.Marker.Condition == "" && wanted(flow) {
				f := lossFinding(q, flow)
				f.Evidence = append(f.Evidence, others()[flow.Read.Location]...)
				report(flow, f)
			}
		}
	}
}

// likewise lists the reads that one finding stands for, by its place, which their verdicts point to.
func likewise(project *facts.Project) map[facts.Location][]lint.Step {
	others := map[facts.Location][]lint.Step{}
	for _, q := range project.Queries {
		for _, flow := range q.Flows {
			v := &flow.Verdict
			if v.Level != facts.Silent || v.Kind != facts.Neglected && v.Kind != facts.Unproven {
				continue
			}
			step := lint.Step{Location: flow.Read.Location, Message: "and likewise here"}
			if known := others[v.Location]; len(known) < maxOthers && !slices.Contains(known, step) {
				others[v.Location] = append(known, step)
			}
		}
	}
	return others
}

// maxOthers bounds the reads that one finding lists, since `tombcheck why` has them all.
const maxOthers = 8

// lossFinding describes a lost marker, at the level of its verdict and with the reason for that.
func lossFinding(q *facts.Query, flow *facts.Flow) lint.Finding {
	m, verdict := flow.Marker, flow.Verdict
	f := lint.Finding{
		Severity:   config.Warning,
		Location:   cmp.Or(flow.Written, flow.Read.Location),
		Message:    lossMessage(q, flow),
		Label:      "read without a test of " + list(flow.Entered),
		Evidence:   append(markerEvidence(m, flow.Trail), shortfall(q, flow)...),
		Help:       remedy(q, flow),
		Cause:      "lost " + flow.Read.Relation.Name + " " + m.Column,
		Overrule:   overruleMarker(m),
		Confidence: verdict.Confidence,
	}
	if flow.Written.IsValid() {
		f.Call = flow.Read.Location
	}
	if verdict.Level == facts.Noted {
		f.Severity = config.Note
	}
	if m.DeletedIn != "" {
		f.Label = "read without a test against " + m.DeletedIn
	} else if m.Required {
		f.Label = "its filters do not imply " + oneLine(m.Live)
	}
	switch verdict.Kind {
	case facts.Unproven:
		f.Help += "; if it has no such marker, list it in `not_markers:`, or declare the table's `deletes:`, under `tables:` in " + config.FileName
		return f
	case facts.LookedUp:
		f.Help = "that is often right, as old records still point at deleted ones; if not, " + f.Help
	case facts.Neglected:
		f.Help = "if " + m.Column + " is in use, " + f.Help + ", here and in the other queries; if it is not, list it in `not_markers:` under `tables:` in " + config.FileName
	case facts.LetIn:
		if verdict.Location.IsValid() {
			f.Label = "no longer limited to live rows"
		}
		if q.Name != "" && q.Purpose != facts.Updates && q.Purpose != facts.Deletes {
			f.Help += "; if the rows are now wanted, list " + q.Name + " under keep_deleted in " + config.FileName
		}
	}
	if verdict.Location.IsValid() || verdict.Kind == facts.LetIn || verdict.Level == facts.Noted && verdict.Kind != facts.LookedUp {
		f.Evidence = append(f.Evidence, lint.Step{Location: verdict.Location, Message: verdict.Reason})
	}
	if flow.Written.IsValid() {
		f.Evidence = append(f.Evidence, lint.Step{Location: flow.Read.Location, Message: "the macro is called here"})
	} else if canFilter(q, flow) {
		f.Fix = fix("Filter out "+m.Unwanted, false, flow.AddFilter)
	}
	return f
}

// keepsOnlyOldImages reports whether a change log's deletes are filtered out, and its rows from before an update are not.
func keepsOnlyOldImages(flow *facts.Flow) bool {
	return !flow.Marker.Versions && flow.States.Has(facts.Superseded) && !flow.States.Has(facts.Deleted)
}

// keepsOnlyDeleteRecords reports whether a history's old versions are filtered out, which leaves its records of deletes.
func keepsOnlyDeleteRecords(flow *facts.Flow) bool {
	return flow.Marker.Versions && !flow.States.Has(facts.Superseded)
}

func lossMessage(q *facts.Query, flow *facts.Flow) string {
	m, who := flow.Marker, subject(q)
	if flow.Written.IsValid() {
		who = "each caller of this macro"
	} else if q.Purpose == facts.Updates || q.Purpose == facts.Deletes {
		who = "this statement"
	}
	rows := m.Unwanted + " of " + m.Table.Name
	if keepsOnlyOldImages(flow) {
		rows = "the images of rows before their updates in " + m.Table.Name
	} else if keepsOnlyDeleteRecords(flow) {
		rows = "the records of deletes in " + m.Table.Name
	}
	switch kind := flow.Verdict.Kind; {
	case kind == facts.LetIn:
		return fmt.Sprintf("this change lets %s into %s", rows, who)
	case kind == facts.Neglected:
		return fmt.Sprintf("no query tests %s, so %s reach %s and many others", m.Column, rows, who)
	case kind == facts.Unproven:
		return fmt.Sprintf("%s may reach %s, if the table has the marker %s", rows, who, m.Column)
	case kind == facts.LookedUp:
		return fmt.Sprintf("%s looks up attributes in %s too", who, rows)
	case flow.Role == facts.Lookup && !m.Versions:
		return fmt.Sprintf("%s matches %s too", who, rows)
	case keepsOnlyDeleteRecords(flow):
		return fmt.Sprintf("%s records a delete as one more current row, and those reach %s", m.Table.Name, who)
	case m.Versions && len(flow.Carriers) > 0 && flow.Carriers[0].Starred:
		return fmt.Sprintf("every version of each row of %s reaches %s, where only * shows their dates and nothing tests them", m.Table.Name, who)
	case m.Versions:
		return fmt.Sprintf("every version of each row of %s reaches %s, with nothing to date it", m.Table.Name, who)
	case flow.Role == facts.Decides:
		return fmt.Sprintf("%s treats %s as live ones", who, rows)
	case len(flow.Carriers) > 0 && flow.Carriers[0].Starred && !m.Required:
		return fmt.Sprintf("%s reach %s, where only * shows their marker and nothing tests it", rows, who)
	}
	return fmt.Sprintf("%s reach %s, with nothing to tell them from live ones", rows, who)
}
