package rules

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/tombcheck/tombcheck/lint"
	"github.com/tombcheck/tombcheck/lint/config"
	"github.com/tombcheck/tombcheck/lint/facts"
)

func piiOutsideIdentity() *lint.Rule {
	return &lint.Rule{
		Name:     "pii-outside-identity",
		Severity: config.Warning,
		Privacy:  true,
		Run: func(pass *lint.Pass) {
			allowed := mayHoldPersonalData(pass)
			for _, q := range pass.Project.Queries {
				severity := exposure(q, pass.Config.PII)
				if severity == config.Off || allowed[q.Target] || q.Target == nil && isListed(pass.Config.PII, q.Name) {
					continue
				}
				for _, columns := range rawColumns(q) {
					severity := severity
					// A team that masks a column in this very model has chosen to keep it there.
					if len(pass.Config.PII.Identity) == 0 && !slices.ContainsFunc(columns, func(c *facts.Column) bool { return !c.Masked }) {
						severity = config.Note
					}
					pass.Report(lint.Finding{
						Severity: severity,
						Location: columns[0].Location,
						Message:  fmt.Sprintf("%s holds raw personal data: %s", subject(q), describeColumns(columns)),
						Label:    "one more copy to find when someone asks to be erased",
						Evidence: personalEvidence(columns[0]),
						Help:     "keep the person's key, and join the identity dimension where the value is needed; or hash it, or list the model under pii.allow",
						Cause:    "pii " + q.Location.Path() + " " + q.Name,
					})
				}
			}
		},
	}
}

func isListed(pii config.PII, names ...string) bool {
	return pii.Identity.Match(names...) || pii.Allow.Match(names...)
}

// mayHoldPersonalData returns the identity dimensions, what they are built from,
// and the models that are allowed by name.
func mayHoldPersonalData(pass *lint.Pass) map[*facts.Relation]bool {
	allowed := map[*facts.Relation]bool{}
	seen := map[*facts.Relation]bool{}
	var allowAncestors func(*facts.Relation)
	allowAncestors = func(r *facts.Relation) {
		for _, parent := range r.Parents {
			if !seen[parent] {
				// A dimension that sums up a fact does not make the fact a place for names.
				seen[parent], allowed[parent] = true, allowed[parent] || parent.Layer != facts.Fact
				allowAncestors(parent)
			}
		}
	}
	for _, r := range pass.Project.Relations {
		if isListed(pass.Config.PII, r.Names()...) {
			allowed[r] = true
		}
		if pass.Config.PII.Identity.Match(r.Names()...) {
			allowAncestors(r)
		}
	}
	return allowed
}

// exposure returns how grave it is for a query to output raw personal data.
func exposure(q *facts.Query, pii config.PII) config.Severity {
	stores := q.Purpose == facts.Defines || q.Purpose == facts.Writes
	switch {
	case q.Purpose == facts.BI:
		return config.Note
	case !stores && q.Purpose != facts.AdHoc, q.Layer == facts.Staging, stores && q.Target.Temporary:
		return config.Off
	case stores && len(pii.Identity) == 0 && feedsReverseETL(q):
		return config.Note
	case q.Layer == facts.Fact, stores && len(pii.Identity) > 0:
		return config.Warning
	case stores, slices.ContainsFunc(q.Reads, func(r *facts.Read) bool { return r.Relation.Layer == facts.Fact }):
		return config.Note
	}
	return config.Off
}

// feedsReverseETL reports whether a model's folder, or the address of one of its exposures,
// is for syncs to other systems. Sending names and addresses there is its purpose.
func feedsReverseETL(q *facts.Query) bool {
	places := strings.Split(path.Dir(q.Location.Path()), "/")
	for _, e := range q.Target.Exposures {
		places = append(places, strings.Split(e.URL, ".")...)
	}
	return slices.ContainsFunc(places, func(place string) bool {
		return slices.Contains([]string{"hightouch", "polytomic", "getcensus", "reverse_etl", "reverse-etl", "retl"}, strings.ToLower(place))
	})
}
