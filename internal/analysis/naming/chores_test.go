package naming

import "testing"

func TestIsOneOff(t *testing.T) {
	for file, want := range map[string]bool{
		"backfills/totals.sql": true, "scripts/BackfillTotals.sql": true, "one_off/fix.sql": true, "data-fix/2023-04-01-x.sql": true,
		"db/patches/patch_0012.sql": true, "sql/updates/1.2.3.sql": true,
		"etl/01_load.sql": false, "updates/01_prices.sql": false, "patches/compliance.sql": false, "reports/one_offer.sql": false,
	} {
		if got := IsOneOff(file); got != want {
			t.Errorf("%s: got %v", file, got)
		}
	}
}
