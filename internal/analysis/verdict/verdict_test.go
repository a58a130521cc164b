package verdict

import (
	"testing"

	"github.com/tombcheck/tombcheck/lint/facts"
)

func TestTable(t *testing.T) {
	const silent, noted, warned = facts.Silent, facts.Noted, facts.Warned
	habit, mixed := Peers{7, 8}, Peers{4, 8}
	peers := func(r *Read, p Peers) { r.Alike, r.All = p, p }
	// Each case changes a count of a table that has a plain, proven marker, in a large
	// project that shows no habit.
	cases := []struct {
		name   string
		change func(*Read)
		kind   string
		level  facts.Level
	}{
		{"no habit", func(*Read) {}, "no-habit", noted},
		{"filtered", func(r *Read) { r.Gone = false }, "filtered", silent},
		{"unread SQL", func(r *Read) { peers(r, habit); r.Uncertain = true }, "unread", silent},
		{"an edit outranks the flag in the output", func(r *Read) { r.LetIn, r.Excuses = true, MarkerPassedOn }, facts.LetIn, warned},
		{"keep_deleted outranks an edit", func(r *Read) { r.LetIn, r.Excuses = true, KeepsDeleted }, "excused", silent},
		{"an excuse outranks a habit", func(r *Read) { peers(r, habit); r.Excuses = SameRowsAsFiltered }, "excused", silent},
		{"passed on", func(r *Read) { r.Excuses = MarkerPassedOn | TestedInValue }, "passed-on", silent},
		{"possible", func(r *Read) { r.Proof = facts.Possible }, "possible", silent},
		{"an update", func(r *Read) { r.Shows = false }, "no-output", silent},
		{"presumed", func(r *Read) { peers(r, habit); r.Proof = facts.Presumed }, facts.Unproven, noted},
		{"an edit elsewhere", func(r *Read) { peers(r, habit); r.LeftAlone = true }, "left-alone", noted},
		{"an edit elsewhere, and a note", func(r *Read) { r.LeftAlone = true }, "no-habit", noted},
		{"an edit elsewhere, and neglect", func(r *Read) { r.LeftAlone, r.Neglected, r.Siblings = true, true, mixed }, facts.Neglected, noted},
		{"required, against the habit", func(r *Read) { peers(r, Peers{1, 9}); r.Required = true }, "required", warned},
		{"a lookup in rows that fail a condition", func(r *Read) { r.Required, r.Kind, r.Use = true, Stated, LookedUp }, facts.LookedUp, noted},

		{"rows that may only expire", func(r *Read) { peers(r, habit); r.Kind, r.MayOnlyExpire = Versions, true }, "own-history", noted},
		{"an extreme", func(r *Read) { peers(r, habit); r.Use = Extreme }, "any-row-will-do", noted},
		{"an inner lookup", func(r *Read) { peers(r, habit); r.Use, r.Link = LookedUp, OwnKey }, facts.LookedUp, noted},
		{"an outer lookup that others filter", func(r *Read) { peers(r, habit); r.Use, r.Link, r.Optional = LookedUp, OwnKey, true }, facts.LookedUp, noted},
		{"a join on no known key", func(r *Read) { peers(r, Peers{2, 3}); r.Use = Matched }, facts.LookedUp, noted},
		{"the same, where all others filter", func(r *Read) { peers(r, Peers{2, 2}); r.Use = Matched }, ByPeers, warned},
		{"a row's details", func(r *Read) { peers(r, Peers{2, 3}); r.Use, r.Link = LookedUp, ParentKey }, ByPeers, warned},
		{"a lookup from a fact", func(r *Read) { peers(r, habit); r.Use, r.Link, r.ToFact = LookedUp, OwnKey, true }, ByPeers, warned},
		{"a lookup in a snapshot", func(r *Read) { r.Use, r.Link, r.Kind, r.Loaded = LookedUp, OwnKey, Versions, true }, "repeated", warned},

		{"a snapshot's records of deletes", func(r *Read) { r.DeleteRows = true }, "delete-rows", warned},
		{"a first try", func(r *Read) { r.SmallProject = true }, "lost", warned},
		{"a first try with a peer", func(r *Read) { peers(r, Peers{1, 1}); r.SmallProject = true }, ByPeers, warned},
		{"a first try that filters one of two reads", func(r *Read) { r.SmallProject, r.FilteredBeside = true, true }, BySameRead, warned},
		{"a first try with an outer join on no known key", func(r *Read) { peers(r, Peers{1, 1}); r.SmallProject, r.Use = true, LookedUp }, facts.LookedUp, noted},
		{"the same, against a habit", func(r *Read) { peers(r, Peers{4, 5}); r.SmallProject, r.Use = true, LookedUp }, ByPeers, warned},
		{"a first try on rows cleaned by another marker", func(r *Read) { r.SmallProject, r.OtherMarkerUpstream = true, true }, "other-marker", noted},
		{"a first try with a mere state", func(r *Read) { r.SmallProject, r.Kind, r.Plain = true, States, false }, "doubtful", noted},
		{"a first try with a doubtful name", func(r *Read) { r.SmallProject, r.Plain = true, false }, "lost", warned},
		{"the same, where most others ignore it", func(r *Read) { peers(r, Peers{1, 4}); r.SmallProject, r.Plain = true, false }, "doubtful", noted},
		{"a small project that never filters", func(r *Read) { r.SmallProject, r.Neglected = true, true }, facts.Neglected, warned},

		{"against the habit", func(r *Read) { peers(r, habit) }, ByPeers, warned},
		{"two of three", func(r *Read) { peers(r, Peers{2, 3}) }, ByPeers, warned},
		{"half of the team", func(r *Read) { peers(r, mixed) }, ByPeers, warned},
		{"half of the team, and one table", func(r *Read) { peers(r, mixed); r.Alone = true }, "no-habit", noted},
		{"one of a few", func(r *Read) { peers(r, Peers{1, 4}) }, ByExample, warned},
		{"one of two, and one table", func(r *Read) { peers(r, Peers{1, 2}); r.Alone = true }, "no-habit", noted},
		{"one of a few, among many that never do", func(r *Read) { r.Alike, r.All = Peers{0, 4}, Peers{1, 30} }, "no-habit", noted},
		{"details that one of a few filters", func(r *Read) { peers(r, Peers{1, 4}); r.Use, r.Link = LookedUp, ParentKey }, ByExample, warned},
		{"an unused left join", func(r *Read) { peers(r, habit); r.Use, r.Link, r.Unused = LookedUp, ParentKey, true }, "keys-only", noted},
		{"keys alone", func(r *Read) { peers(r, mixed); r.KeysOnly = true }, "keys-only", noted},
		{"keys alone, against the habit", func(r *Read) { peers(r, habit); r.KeysOnly = true }, ByPeers, warned},
		{"a team's own history", func(r *Read) { peers(r, mixed); r.Kind, r.DriverFiltered = Versions, true }, "own-history", noted},
		{"the same, against the habit", func(r *Read) { peers(r, habit); r.Kind, r.Plain = Versions, false }, ByPeers, warned},
		{"a few of the team", func(r *Read) { peers(r, Peers{3, 8}) }, "no-habit", noted},
		{"a test", func(r *Read) { peers(r, habit); r.SetAside = true }, "set-aside", noted},
		{"a back-fill, even in a small project", func(r *Read) { r.OneOff, r.SmallProject = true, true }, "set-aside", noted},
		{"a worksheet", func(r *Read) { peers(r, habit); r.InWorksheet = true }, "set-aside", noted},
		{"a list of another table's deleted rows", func(r *Read) { peers(r, habit); r.AmongDeleted = true }, "errand", noted},
		{"an errand", func(r *Read) { peers(r, habit); r.Errand = true }, "errand", noted},
		{"the parents of live rows", func(r *Read) { peers(r, habit); r.Referred = true }, facts.LookedUp, noted},
		{"a marker that nothing sets", func(r *Read) { peers(r, habit); r.NeverSet = true }, "never-set", noted},
		{"the same, but measured", func(r *Read) { peers(r, habit); r.NeverSet, r.Marked = true, SomeRows }, ByPeers, warned},
		{"one row", func(r *Read) { peers(r, habit); r.OneRow = true }, "one-row", noted},
		{"a filter that is commented out", func(r *Read) { peers(r, habit); r.Disabled = true }, "disabled", noted},
		{"a star", func(r *Read) { peers(r, habit); r.Shown = true }, "shown", noted},
		{"the same, where nearly every query filters", func(r *Read) { peers(r, Peers{12, 13}); r.NeverSet = true }, ByPeers, warned},
		{"another marker was used upstream", func(r *Read) { r.OtherMarkerUpstream = true }, "other-marker", noted},
		{"the same, where this one is in use too", func(r *Read) { peers(r, habit); r.OtherMarkerUpstream = true }, ByPeers, warned},
		{"a program's query for a few values", func(r *Read) { peers(r, Peers{5, 6}); r.InProgram, r.Brief = true, true }, "errand", noted},
		{"the same, where nearly every query filters", func(r *Read) { peers(r, Peers{12, 13}); r.InProgram, r.Brief = true, true }, ByPeers, warned},
		{"a program that only filters other tables", func(r *Read) { r.InProgram, r.Siblings = true, habit }, "never-set", noted},
		{"a program that never filters", func(r *Read) { r.InProgram, r.Neglected, r.Siblings = true, true, habit }, facts.Neglected, noted},
		{"a filter that misses, against the habit", func(r *Read) { peers(r, Peers{1, 30}); r.Slip = InOuterJoin }, BySlip, warned},
		{"the wrong alias in a lookup", func(r *Read) { r.Slip, r.Use, r.Link = WrongAlias, LookedUp, OwnKey }, facts.WrongAlias, warned},
		{"a bare current flag that one other query ignores", func(r *Read) { peers(r, habit); r.Kind, r.Flag, r.Plain = Versions, true, false }, "own-history", noted},
		{"the same, where none does", func(r *Read) { peers(r, Peers{4, 4}); r.Kind, r.Flag, r.Plain = Versions, true, false }, ByPeers, warned},
		{"another marker is in use", func(r *Read) { r.Siblings, r.OtherMarker = habit, true }, "other-marker", noted},
		{"the main table is filtered", func(r *Read) { r.Use, r.Link, r.DriverFiltered = Matched, ParentKey, true }, ByDriver, warned},
		{"the same, but hardly anyone filters this one", func(r *Read) { peers(r, Peers{3, 47}); r.DriverFiltered = true }, "no-habit", noted},
		{"a doubtful name and one peer", func(r *Read) { peers(r, Peers{1, 1}); r.Plain = false }, "doubtful", noted},
		{"a doubtful name on the main table too", func(r *Read) { peers(r, mixed); r.Plain, r.DriverFiltered = false, true }, "doubtful", noted},
		{"a doubtful name and a habit", func(r *Read) { peers(r, habit); r.Plain = false }, ByPeers, warned},
		{"the same, with many exceptions", func(r *Read) { peers(r, Peers{80, 90}); r.Plain = false }, "doubtful", noted},
		{"a plain name with as many", func(r *Read) { peers(r, Peers{80, 90}) }, ByPeers, warned},
		{"siblings are filtered", func(r *Read) { r.Siblings = mixed }, BySiblings, warned},
		{"details whose siblings are", func(r *Read) { r.Siblings, r.Use, r.Link = mixed, LookedUp, ParentKey }, BySiblings, warned},
		{"neglected, though siblings are filtered", func(r *Read) { r.Siblings, r.Neglected = mixed, true }, facts.Neglected, warned},
		{"neglected everywhere", func(r *Read) { r.Neglected = true }, facts.Neglected, noted},

		{"no row is marked, against the habit", func(r *Read) { peers(r, habit); r.Marked = NoRows }, ByMeasurement, noted},
		{"no row is marked, but an edit drops the filter", func(r *Read) { r.LetIn, r.Marked = true, NoRows }, facts.LetIn, warned},
		{"marked rows are counted", func(r *Read) { r.Marked = SomeRows }, ByMeasurement, warned},
		{"neglected, and in use", func(r *Read) { r.Neglected, r.Marked = true, SomeRows }, facts.Neglected, warned},
		{"marked rows of a mere state", func(r *Read) { r.Marked, r.Plain = SomeRows, false }, "doubtful", noted},
	}
	reached := map[*Row]bool{}
	for _, c := range cases {
		r := Read{Gone: true, Proof: facts.Proven, Plain: true, Use: Counted, Shows: true}
		c.change(&r)
		row := Decide(r)
		if reached[row] = true; row.Kind != c.kind || row.Level != c.level {
			t.Errorf("%s: got %s at level %d, want %s at level %d", c.name, row.Kind, row.Level, c.kind, c.level)
		}
	}
	for i := range table {
		if !reached[&table[i]] {
			t.Errorf("no case reaches row %d, %s", i, table[i].Kind)
		}
	}
}

func TestEachExcuseHasWordsOfItsOwn(t *testing.T) {
	kinds := map[string]bool{}
	for e := Excuses(1); e <= Rejoined; e <<= 1 {
		excuse := e.At(facts.Location{})
		if excuse.Reason == "" || kinds[excuse.Kind] {
			t.Errorf("excuse %b is %+v", e, excuse)
		}
		kinds[excuse.Kind] = true
	}
}

func TestConfidenceGrowsWithTheHabit(t *testing.T) {
	last := 0.0
	for _, p := range []Peers{{1, 8}, {1, 2}, {1, 1}, {7, 8}, {30, 30}} {
		confidence := Read{Alike: p, All: p}.Confidence()
		if confidence <= last || confidence >= 1 {
			t.Errorf("%v gives %v, after %v", p, confidence, last)
		}
		last = confidence
	}
}
