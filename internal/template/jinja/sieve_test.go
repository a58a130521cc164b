package jinja_test

import (
	"testing"

	"github.com/tombcheck/tombcheck/internal/template/jinja"
)

// nodesNamed returns a list of nodes, and the count of the times that their attributes are read.
func nodesNamed(names ...jinja.Value) (nodes *jinja.List, reads *int) {
	nodes, reads = jinja.NewList(), new(int)
	for _, name := range names {
		nodes.Items = append(nodes.Items, node{name, reads})
	}
	return nodes, reads
}

func TestALoopPrintsTheSameOverAFrozenList(t *testing.T) {
	for _, loop := range []string{
		"{% for n in nodes if n.name == wanted %}{{ loop.index }}{% else %}none{% endfor %}",
		"{% for n in nodes if n.name == 'absent' %}{{ loop.index }}{% else %}none{% endfor %}",
		"{% for n in nodes %}({% if n.kind == 'model' and n.name == wanted %}{{ loop.index }}{% endif %}){% endfor %}",
		"{% for n in nodes %}{% if n.name == 'b' or n.name == wanted %}{{ loop.index }}{% endif %}{% endfor %}",
		"{% for n in nodes %}{% if n.name == wanted %}yes{% else %}no{% endif %}{% endfor %}",
		"{% for n in nodes %}{% if n.name == wanted %}a{% elif n.name == 'b' %}b{% endif %}{% endfor %}",
		"{% for n in nodes %}{% if n.name == wanted %}a{% endif %}{{ loop.index }}{% endfor %}",
		"{% for n in nodes if n.name != 'b' %}{% if n.name == wanted %}{{ loop.index }}{% endif %}{% endfor %}",
		"{% for n in nodes %}{% if n.name == wanted %}{% break %}{% endif %}.{% endfor %}",
		"<{% for n in nodes %} {% if n.name == 'absent' %}a{% endif %}\n{% endfor %}>",
		"<{% for n in nodes %} {% if n.name == wanted %}{{ loop.index }}{% endif %}\n{% endfor %}>",
		"{% for n in nodes if n.name == n.kind %}{{ loop.index }}{% endfor %}",
		"{% set seen = [] %}{% for n in nodes if not seen.append(1) and n.name == wanted %}{% endfor %}{{ seen | length }}",
	} {
		nodes, _ := nodesNamed("b", "a", nil, "model", jinja.Unknown{}, "a")
		want := shown(mustRender(t, loop, host{"nodes": nodes, "wanted": "a"}))
		if got := shown(mustRender(t, loop, host{"nodes": jinja.Freeze(nodes), "wanted": "a"})); got != want {
			t.Errorf("%s prints %q, want %q", loop, got, want)
		}
	}
}

func TestASecondSearchReadsOnlyWhatItFinds(t *testing.T) {
	for _, loop := range []string{
		"{% for n in nodes if n.name == wanted %}found{% endfor %}",
		"{% for n in nodes %} {% if n.name == wanted %}found{% endif %} {% endfor %}",
	} {
		nodes, reads := nodesNamed("a", "b", "c", "d")
		mustRender(t, loop, host{"nodes": jinja.Freeze(nodes), "wanted": "a"})
		*reads = 0
		if mustRender(t, loop, host{"nodes": nodes, "wanted": "c"}); *reads != 1 {
			t.Errorf("%s read %d names, want 1", loop, *reads)
		}
	}
}

func TestASecondSortReadsNothing(t *testing.T) {
	const names = " | map(attribute='name') | join }}"
	nodes, reads := nodesNamed("b", "C", "a")
	in := host{"nodes": jinja.Freeze(nodes)}
	mustRender(t, "{% do (nodes | sort(attribute='name')).pop() %}", in)
	*reads = 0
	if got := mustRender(t, "{{ nodes | sort(attribute='name') | length }}", in).String; got != "3" || *reads != 0 {
		t.Errorf("got %s nodes from %d names, want 3 from none", got, *reads)
	}
	for sort, want := range map[string]string{
		"sort(attribute='name')":                      "abC",
		"sort(attribute='name', reverse=true)":        "Cba",
		"sort(attribute='name', case_sensitive=true)": "Cab",
	} {
		if got := mustRender(t, "{{ nodes | "+sort+names, in).String; got != want {
			t.Errorf("%s gives %s, want %s", sort, got, want)
		}
	}
}
