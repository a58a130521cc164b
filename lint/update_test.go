package lint_test

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tombcheck/tombcheck/lint"
	"github.com/tombcheck/tombcheck/lint/facts"
	"github.com/tombcheck/tombcheck/rules"
)

// An editing is a project with its latest result, which follows from the one before where it can.
type editing struct {
	tb     testing.TB
	fsys   fstest.MapFS
	opts   lint.Options
	result *lint.Result
	// updates counts the edits that needed no run.
	updates int
}

func startEditing(tb testing.TB, fsys fstest.MapFS) *editing {
	tb.Helper()
	e := &editing{tb: tb, fsys: fsys, opts: lint.Options{Rules: rules.All(), Cache: &lint.Cache{}, Recheckable: true}}
	e.result = e.run(fsys, e.opts)
	return e
}

func (e *editing) run(fsys fs.FS, opts lint.Options) *lint.Result {
	e.tb.Helper()
	result, err := lint.Run(e.tb.Context(), fsys, opts)
	if err != nil {
		e.tb.Fatal(err)
	}
	return result
}

// edit changes some files. If compared is set, the version before is the previous revision.
func (e *editing) edit(texts map[string]string, compared bool) {
	e.tb.Helper()
	opts := e.opts
	if e.fsys = maps.Clone(e.fsys); compared {
		opts.Previous = e.result.Project
	}
	for name, text := range texts {
		e.fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	result, err := e.result.Update(e.tb.Context(), e.fsys, slices.Collect(maps.Keys(texts)), opts)
	switch {
	case errors.Is(err, errors.ErrUnsupported):
		result = e.run(e.fsys, opts)
	case err != nil:
		e.tb.Fatal(err)
	default:
		e.updates++
	}
	e.result = result
}

// mustEqual compares all that the latest result holds with what another does.
func (e *editing) mustEqual(fresh *lint.Result, edit any) {
	e.tb.Helper()
	if difference := compareResults(e.result, fresh); difference != "" {
		e.tb.Fatalf("after the edit %v, an update and a run differ in %s", edit, difference)
	}
}

func TestAnUpdateEqualsARun(t *testing.T) {
	t.Parallel()
	documented := maps.Clone(deepProject)
	maps.Copy(documented, documentation)
	for name, c := range map[string]struct {
		project map[string][]string
		steps   int
	}{
		"models": {deepProject, 600}, "documentation": {documented, 400}, "macros": {macroProject, 300},
		"two projects": {twoProjects, 100}, "cycles": {cycles, 100},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			editAtRandom(t, c.project, c.steps)
		})
	}
}

// editAtRandom gives a project's files one of their texts after another, and compares each result with a fresh run's.
func editAtRandom(t *testing.T, project map[string][]string, steps int) {
	t.Helper()
	fsys, editable := fstest.MapFS{}, []string{}
	for _, name := range slices.Sorted(maps.Keys(project)) {
		fsys[name] = &fstest.MapFile{Data: []byte(project[name][0])}
		for range project[name][1:] {
			editable = append(editable, name)
		}
	}
	e, random := startEditing(t, fsys), rand.New(rand.NewPCG(5, 6))
	fresh := e.run(fsys, lint.Options{Rules: rules.All()})
	pick := func() (name, text string) {
		name = editable[random.IntN(len(editable))]
		text = project[name][random.IntN(len(project[name]))]
		if strings.HasSuffix(name, ".yml") {
			text = strings.Repeat("# a comment\n", random.IntN(3)) + text
		} else if strings.HasPrefix(name, "macros/") {
			text = strings.Repeat("{# a comment #}\n", random.IntN(3)) + text
		}
		return name, text
	}
	for step := range steps {
		// An editor rechecks versions that are never analysed in full.
		if name, text := pick(); random.IntN(4) == 0 {
			_, _ = e.result.Recheck(t.Context(), fstest.MapFS{name: {Data: []byte(text)}}, name) // a macro cannot be
		}
		texts, opts := map[string]string{}, lint.Options{Rules: rules.All()}
		for range 1 + random.IntN(4)/3 {
			name, text := pick()
			texts[name] = text
		}
		if random.IntN(4) == 0 {
			opts.Previous = fresh.Project
		}
		e.edit(texts, opts.Previous != nil)
		fresh = e.run(e.fsys, opts)
		e.mustEqual(fresh, fmt.Sprintf("%d, %q", step, texts))
	}
	if t.Logf("%d of %d edits were updates", e.updates, steps); e.updates < steps/2 {
		t.Fail()
	}
}

// models returns the files of a project's models.
func (e *editing) models() (names []string) {
	for _, r := range e.result.Project.Relations {
		if name := r.Location.Path(); r.Kind == facts.Model && strings.HasSuffix(name, ".sql") {
			names = append(names, name)
		}
	}
	return names
}

// propertyFiles returns the YAML that declares a project's columns.
func (e *editing) propertyFiles() []string {
	names := map[string]bool{}
	for _, r := range e.result.Project.Relations {
		for _, c := range r.Columns {
			if name := c.Declaration.Path(); strings.HasSuffix(name, ".yml") {
				names[name] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(names))
}

// macroFiles returns the files that define a project's macros.
func (e *editing) macroFiles() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(e.fsys)), func(name string) bool {
		return !strings.HasSuffix(name, ".sql") || !strings.Contains(string(e.fsys[name].Data), "endmacro")
	})
}

// withoutALine returns a file's text without a line that is chosen at random.
func (e *editing) withoutALine(name string, random *rand.Rand) string {
	lines := strings.SplitAfter(string(e.fsys[name].Data), "\n")
	n := random.IntN(len(lines))
	return strings.Join(slices.Delete(lines, n, n+1), "")
}

// TestAnUpdateEqualsARunInAProject drops lines from the models, YAML and macros of the example, or of the
// folder that TOMBCHECK_PROJECT names. TOMBCHECK_EDITS sets the number of edits.
func TestAnUpdateEqualsARunInAProject(t *testing.T) {
	t.Parallel()
	steps, err := strconv.Atoi(os.Getenv("TOMBCHECK_EDITS"))
	if err != nil {
		steps = 40
	}
	fsys, _ := inMemory(t, projectDir())
	e, random := startEditing(t, fsys), rand.New(rand.NewPCG(7, 8))
	kinds := slices.DeleteFunc([][]string{e.models(), e.propertyFiles(), e.macroFiles()}, func(names []string) bool { return len(names) == 0 })
	for step := range steps {
		names := kinds[step%len(kinds)]
		name := names[random.IntN(len(names))]
		// What an update gets wrong stays wrong until a run, so a costly project need not be compared each time.
		if e.edit(map[string]string{name: e.withoutALine(name, random)}, false); step%5 == 4 {
			e.mustEqual(e.run(e.fsys, lint.Options{Rules: rules.All()}), fmt.Sprint(step, " of ", name))
		}
	}
	if t.Logf("%d of %d edits were updates", e.updates, steps); e.updates == 0 {
		t.Fail()
	}
}

func TestAnUpdateFollowsOnlyWhatAnEditBearsOn(t *testing.T) {
	fsys := shapes[0].project(30)
	fsys["macros/one.sql"] = &fstest.MapFile{Data: []byte("{% macro one() %}1{% endmacro %}")}
	fsys["models/caller.sql"] = &fstest.MapFile{Data: []byte("{{ config(tags=[target.type]) }} select {{ one() }} as n")}
	fsys["macros/live.sql"] = &fstest.MapFile{Data: []byte("{% macro live() %}not _fivetran_deleted{% endmacro %}")}
	fsys["models/filtered.sql"] = &fstest.MapFile{Data: []byte("select id from {{ source('crm', 'lead') }} where {{ live() }}")}
	fsys["models/docs.yml"] = &fstest.MapFile{Data: []byte("models: [{name: int_8, columns: [{name: id}]}, {name: int_9, columns: [{name: id}]}]")}
	fsys["models/lister.sql"] = &fstest.MapFile{Data: []byte("{% for n in graph.nodes.values() if n.name == 'fct_7' %}select {{ n.columns | length }}{% endfor %}")}
	fsys["models/aliases.sql"] = &fstest.MapFile{Data: []byte("select 1 as {{ graph.nodes['model.generated.caller'].alias }}")}
	fsys["asked.sql"] = &fstest.MapFile{Data: []byte("select count(*) from int_9")}
	e := startEditing(t, fsys)
	for _, c := range []struct {
		name, old, text string
		want            []string
	}{
		{"models/int_9.sql", "", "\n", []string{"int_9", "fct_9", "asked"}},
		{"macros/one.sql", "", "\n", nil},
		{"macros/one.sql", "1", "1{# a comment #}", nil},
		{"macros/one.sql", "", "{% macro other() %}2{% endmacro %}", nil},
		{"macros/one.sql", "1", "3", []string{"caller"}},
		{"macros/live.sql", "", "\n", []string{"filtered"}}, // its test is in the macro
		{"asked.sql", "", "\n", []string{"asked"}},
		{"models/docs.yml", "", "# a comment\n", nil},
		{"models/docs.yml", "int_8,", "int_8, description: eight,", nil},
		{"models/docs.yml", "id}", "id, tests: [unique]}", []string{"int_8", "fct_8"}},
		{"models/docs.yml", "[{", "[{name: fct_7, columns: [{name: id}]}, {", []string{"fct_7", "lister"}},
	} {
		before := slices.Clone(e.result.Project.Queries)
		e.edit(map[string]string{c.name: strings.Replace(string(e.fsys[c.name].Data), c.old, c.text, 1)}, false)
		var followed []string
		for _, q := range e.result.Project.Queries {
			if !slices.Contains(before, q) {
				followed = append(followed, q.Name)
			}
		}
		if slices.Sort(followed); !slices.Equal(followed, slices.Sorted(slices.Values(c.want))) {
			t.Errorf("%q in %s had %v followed again, want %v", c.text, c.name, followed, c.want)
		}
	}
}

func TestAMacroCanBreakAndMendInUpdates(t *testing.T) {
	const name = "macros/one.sql"
	texts := macro("one", "1 {% if", "1 {{ + }}", "1 {#", "1")
	e := startEditing(t, fstest.MapFS{
		"dbt_project.yml":   {Data: []byte("name: shop")},
		name:                {Data: []byte(texts[len(texts)-1])},
		"models/caller.sql": {Data: []byte("select {{ one() }} as n")},
		"models/other.sql":  {Data: []byte("select 2 as n")},
	})
	for _, text := range texts {
		e.edit(map[string]string{name: text}, false)
		e.mustEqual(e.run(e.fsys, lint.Options{Rules: rules.All()}), text)
	}
	if e.updates != len(texts) {
		t.Errorf("%d of the edits were updates, want all %d", e.updates, len(texts))
	}
}

func TestAnEditOfASnapshotTakesARun(t *testing.T) {
	const name = "snapshots/deals.sql"
	texts := filled("{%% snapshot %s %%}select 1 as id{%% endsnapshot %%}", "deals", "leads")
	e := startEditing(t, fstest.MapFS{"dbt_project.yml": {Data: []byte("name: shop")}, name: {Data: []byte(texts[0])}})
	if e.edit(map[string]string{name: texts[1]}, false); e.updates > 0 {
		t.Error("it was updated")
	}
}

// A caller that was kept must have the macro's new place for the facts that it gains later.
func TestAKeptCallerPointsAtTheMovedMacro(t *testing.T) {
	const name = "macros/live.sql"
	live := macro("live", "not gone")[0]
	e := startEditing(t, fstest.MapFS{
		"dbt_project.yml":    {Data: []byte("name: shop")},
		name:                 {Data: []byte(live)},
		"models/sources.yml": {Data: []byte(macroProject["models/sources.yml"][0])},
		"models/deals.sql":   {Data: []byte("select 1 as id, false as gone")},
		"models/caller.sql":  {Data: []byte("select id from {{ ref('deals') }} where {{ live() }}")},
	})
	before := slices.Clone(e.result.Project.Queries)
	if e.edit(map[string]string{name: "\n" + live}, false); !slices.Equal(before, e.result.Project.Queries) {
		t.Error("the caller was followed again")
	}
	if e.edit(map[string]string{"models/deals.sql": "select id, gone from {{ source('crm', 'deal') }}"}, false); e.updates != 2 {
		t.Errorf("%d of the edits were updates, want both", e.updates)
	}
	e.mustEqual(e.run(e.fsys, lint.Options{Rules: rules.All()}), "upstream")
}

func TestAnEditOfAMacroReachesThoseWhoReadTheGraph(t *testing.T) {
	e := startEditing(t, fstest.MapFS{
		"dbt_project.yml":   {Data: []byte("name: shop")},
		"macros/label.sql":  {Data: []byte("{% macro label() %}{{ return('old') }}{% endmacro %}")},
		"models/tagged.sql": {Data: []byte("{{ config(tags=[label()]) }} select 1")},
		"models/lister.sql": {Data: []byte("select 1 as {{ graph.nodes['model.shop.tagged'].tags[0] }}")},
	})
	e.edit(map[string]string{"macros/label.sql": "{% macro label() %}{{ return('new') }}{% endmacro %}"}, false)
	e.mustEqual(e.run(e.fsys, lint.Options{Rules: rules.All()}), "of the macro")
}

func TestTheGraphAnswersANewQuestionFromTheEditedModel(t *testing.T) {
	const model = "graph.nodes['model.shop.middle']"
	e := startEditing(t, fstest.MapFS{
		"dbt_project.yml":   {Data: []byte("name: shop")},
		"models/first.sql":  {Data: []byte("select 1 as id")},
		"models/middle.sql": {Data: []byte("select 1 as id")},
		"models/lister.sql": {Data: []byte("select 1 as {{ " + model + ".alias }}")},
	})
	e.edit(map[string]string{"models/middle.sql": "select id from {{ ref('first') }}"}, false)
	e.edit(map[string]string{"models/lister.sql": "select 1 as n{{ " + model + ".depends_on.nodes | length }}"}, false)
	if e.updates != 2 {
		t.Errorf("%d of the edits were updates, want both", e.updates)
	}
	e.mustEqual(e.run(e.fsys, lint.Options{Rules: rules.All()}), "of the question")
}

func TestAnUpdateRefusesWhatItCannotBeSureOf(t *testing.T) {
	const model = "models/last.sql"
	for name, c := range map[string]struct {
		path, text string
		change     func(*editing)
	}{
		"a new file":       {"models/new.sql", "select 1", func(*editing) {}},
		"the project file": {"dbt_project.yml", "name: other", func(*editing) {}},
		"a new plain name": {model, "select * from raw.other", func(*editing) {}},
		"other variables":  {model, "select 1", func(e *editing) { e.opts.Vars = map[string]any{"a": 1} }},
		"a narrower scope": {model, "select 1", func(e *editing) { e.opts.Paths = []string{model} }},
		"a second update": {model, "select 1", func(e *editing) {
			first := e.result
			e.edit(map[string]string{model: "select 2"}, false)
			e.result, e.updates = first, 0
		}},
	} {
		t.Run(name, func(t *testing.T) {
			e := startEditing(t, shapes[0].project(30))
			c.change(e)
			if e.edit(map[string]string{c.path: c.text}, false); e.updates > 0 {
				t.Error("it was updated")
			}
		})
	}
}

// BenchmarkUpdate adds a line to one file after another, in the folder that TOMBCHECK_PROJECT names.
func BenchmarkUpdate(b *testing.B) {
	fsys, _ := inMemory(b, projectDir())
	e := startEditing(b, fsys)
	for kind, names := range map[string][]string{"model": e.models(), "YAML": e.propertyFiles(), "macro": e.macroFiles()} {
		b.Run(kind, func(b *testing.B) {
			if e.tb, e.updates = b, 0; len(names) == 0 {
				b.Skip("the project has no such file")
			}
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				name := names[i*7919%len(names)] // a prime step spreads them over the project
				e.edit(map[string]string{name: "\n" + string(e.fsys[name].Data)}, false)
			}
			b.ReportMetric(float64(e.updates)/float64(b.N), "updates/op")
		})
	}
}
