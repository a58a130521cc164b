package config_test

import (
	"testing"

	"github.com/tombcheck/tombcheck/lint/config"
)

func TestLookupPrefersTheMostSpecificPattern(t *testing.T) {
	values := map[config.Pattern]int{"*": 1, "crm.*": 2, "crm.deal_*": 3, "deal_stage": 4, "crm.deal_stage": 5}
	for name, want := range map[string]int{
		"app.users": 1, "old_crm.deal": 1, "RAW.CRM.DEAL": 2, "crm.deal_note": 3, "app.deal_stage": 4, "raw.crm.deal_stage": 5,
	} {
		if got, _ := config.Lookup(values, name); got != want {
			t.Errorf("%s: got %d, want %d", name, got, want)
		}
	}
	if _, ok := config.Lookup(map[config.Pattern]int{"raw.crm.deal": 1}, "crm.deal"); ok {
		t.Error("a pattern matched a shorter name")
	}
}
