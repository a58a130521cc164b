package rules

import (
	"fmt"

	"github.com/tombcheck/tombcheck/lint"
	"github.com/tombcheck/tombcheck/lint/config"
)

func unusedSuppression() *lint.Rule {
	return &lint.Rule{
		Name:         "unused-suppression",
		Severity:     config.Warning,
		ReadsIgnores: true,
		Run: func(pass *lint.Pass) {
			for _, ig := range pass.Ignores {
				if message, help := faultOf(ig); message != "" {
					pass.Report(lint.Finding{Location: ig.Location, Message: message, Help: help})
				}
			}
		},
	}
}

func faultOf(ig lint.Ignore) (message, help string) {
	const form = "write `tombcheck:ignore RULE: reason`"
	switch {
	case ig.Rule == "":
		return "this ignore comment names no rule", form
	case ig.Nearest == "":
		return fmt.Sprintf("there is no rule named %q", ig.Rule), "`tombcheck rules` lists the names"
	case ig.Nearest != ig.Rule:
		return fmt.Sprintf("there is no rule named %q", ig.Rule), fmt.Sprintf("did you mean %s?", ig.Nearest)
	case ig.Unused:
		return "this comment silences no finding of " + ig.Rule, "remove it, so that it cannot hide a new fault"
	case ig.Reason == "":
		return "this ignore comment gives no reason", form
	}
	return "", ""
}
