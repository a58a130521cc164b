package rules

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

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
			people := sync.OnceValue(func() identities { return findIdentities(pass) })
			declared := len(pass.Config.PII.Identity) > 0
			for _, q := range pass.Project.Queries {
				if !slices.ContainsFunc(q.Columns, isRaw) {
					continue
				}
				severity := exposure(q, pass.Config.PII)
				if severity == config.Off || allowed[q.Target] || q.Target == nil && isListed(pass.Config.PII, q.Name) {
					continue
				}
				for _, columns := range rawColumns(q) {
					gravest := slices.IndexFunc(columns, singlesOutCustomer)
					c := columns[max(gravest, 0)]
					f := lint.Finding{
						Severity: severity,
						Location: c.Location,
						Message:  fmt.Sprintf("%s holds raw personal data%s: %s", subject(q), whose(columns), describeColumns(columns)),
						Label:    "one more copy to find when someone asks to be erased",
						Evidence: personalEvidence(c),
						Help:     people().help(q, c, declared),
						Cause:    "pii " + q.Location.Path() + " " + q.Name,
					}
					if home := homeTable(c); home != nil {
						f.Cause = "pii from " + home.Name
					}
					if gravest < 0 && !declared {
						f.Severity = config.Note
					}
					pass.Report(f)
				}
			}
		},
	}
}

// singlesOutCustomer reports whether a column is worth a warning where no policy is declared.
// Teams label facts with their staff and with firms, and report by postcode. One that
// masks a column in this very model has chosen to keep it there.
func singlesOutCustomer(c *facts.Column) bool {
	return c.Personal.Subject == facts.Customer && c.Personal.Category != "postcode" && !c.Masked
}

// whose returns the words for a message about columns that are all of staff, or all of organisations.
func whose(columns []*facts.Column) string {
	first := columns[0].Personal.Subject
	if slices.ContainsFunc(columns, func(c *facts.Column) bool { return c.Personal.Subject != first }) {
		return ""
	}
	return map[facts.Subject]string{facts.Staff: " of staff", facts.Organization: " of an organisation"}[first]
}

func isListed(pii config.PII, names ...string) bool {
	return pii.Identity.Match(names...) || pii.Allow.Match(names...)
}

// mayHoldPersonalData returns the identity dimensions, what they are built from,
// and the models that are allowed by name.
func mayHoldPersonalData(pass *lint.Pass) map[*facts.Relation]bool {
	if len(pass.Config.PII.Identity)+len(pass.Config.PII.Allow) == 0 {
		return nil
	}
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
	case stores && len(pii.Identity) == 0 && (q.Target.Identity != nil || feedsReverseETL(q)):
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
