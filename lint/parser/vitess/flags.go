package vitess

import "flag"

// A flag cannot be removed from a set, so the set is made again without glog's.
func init() {
	old := *flag.CommandLine
	*flag.CommandLine = *flag.NewFlagSet(old.Name(), old.ErrorHandling())
	flag.CommandLine.Usage = old.Usage
	old.VisitAll(func(f *flag.Flag) {
		switch f.Name {
		case "v", "vmodule", "logtostderr", "alsologtostderr", "stderrthreshold", "log_backtrace_at", "log_dir", "log_link", "logbuflevel":
		default:
			flag.Var(f.Value, f.Name, f.Usage)
		}
	})
}
