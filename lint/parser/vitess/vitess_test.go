package vitess_test

import (
	"flag"
	"testing"

	_ "github.com/tombcheck/tombcheck/lint/parser/vitess"
)

func TestHostKeepsItsGlogFlags(t *testing.T) {
	if flag.Lookup("logtostderr") == nil {
		t.Error("importing the package took glog's flags away")
	}
}
