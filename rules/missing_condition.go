package rules

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tombcheck/tombcheck/lint"
	"github.com/tombcheck/tombcheck/lint/config"
	"github.com/tombcheck/tombcheck/lint/facts"
)

func missingCondition() *lint.Rule {
	return &lint.Rule{
		Name:     "missing-condition",
		Severity: config.Warning,
		Run: func(pass *lint.Pass) {
			for _, q := range pass.Project.Queries {
				// A place has one finding for each rule, so the gravest condition names the others.
				unmet := map[*facts.Read][]*facts.Flow{}
				for _, flow := range q.Flows {
					if flow.Marker.Condition != "" && flow.Verdict.Level > facts.Silent {
						unmet[flow.Read] = append(unmet[flow.Read], flow)
					}
				}
				for _, read := range q.Reads {
					if flows := unmet[read]; len(flows) > 0 {
						pass.Report(describeUnmet(q, flows))
					}
				}
			}
		},
	}
}

func describeUnmet(q *facts.Query, flows []*facts.Flow) lint.Finding {
	flow := slices.MaxFunc(flows, func(a, b *facts.Flow) int { return cmp.Compare(severityOf(a), severityOf(b)) })
	m := flow.Marker
	f := lossFinding(q, flow)
	f.Severity, f.Label, f.Cause = severityOf(flow), "does not meet "+m.Condition, "unmet "+m.Condition
	if flow.Verdict.Kind != facts.LetIn && flow.Verdict.Level == facts.Warned {
		f.Message = fmt.Sprintf("%s of %s reach %s", m.Unwanted, m.Table.Name, subject(q))
	}
	f.Help = "filter on " + oneLine(cmp.Or(flow.Filter, m.Live))
	switch flow.FilterIn {
	case facts.On:
		f.Help = "add " + oneLine(cmp.Or(flow.Filter, m.Live)) + " to the join"
	case facts.BeforeJoin:
		f.Help = filterBeforeJoin(cmp.Or(flow.Live, m.Live))
	}
	f.Help += "; if they are wanted here, list the model or script under the condition's `except`"
	if !flow.Written.IsValid() {
		f.Fix = fix("Filter out "+m.Unwanted, false, flow.AddFilter)
	}
	for _, other := range flows {
		step := lint.Step{Location: other.Marker.Evidence, Message: "it does not meet " + other.Marker.Condition + " either"}
		if other.Marker.Condition != m.Condition && !slices.Contains(f.Evidence, step) {
			f.Evidence = append(f.Evidence, step)
		}
	}
	return f
}

// severityOf returns that of a flow's condition, unless its verdict is only a note.
func severityOf(flow *facts.Flow) config.Severity {
	if flow.Verdict.Level == facts.Noted {
		return config.Note
	}
	severity, _ := config.ParseSeverity(flow.Marker.Severity) // unset if it has none
	return cmp.Or(severity, config.Warning)
}

// shortfall points at a query's tests of a stated condition's columns, which did not imply it.
func shortfall(q *facts.Query, flow *facts.Flow) (steps []lint.Step) {
	if !flow.Marker.Required || flow.Marker.DeletedIn != "" {
		return nil
	}
	for _, test := range q.Tests {
		if test.Marker == flow.Marker && test.Read == flow.Read && len(steps) < maxSteps {
			steps = append(steps, lint.Step{Location: test.Site, Message: "this test lets in rows for which the condition is false or NULL"})
		}
	}
	return steps
}
