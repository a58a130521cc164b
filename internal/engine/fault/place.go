package fault

import (
	"fmt"
	"path"
	"runtime"
	"strings"
)

// placeOfPanic names the innermost calls of the panic that its caller is recovering from.
// It leaves out folders, which say more of the machine that built the program than of the bug.
func placeOfPanic() string {
	const searched, shown = 64, 3
	counters := make([]uintptr, searched)
	frames := runtime.CallersFrames(counters[:runtime.Callers(0, counters)])
	var calls []string
	for more := true; more; {
		var frame runtime.Frame
		switch frame, more = frames.Next(); {
		case frame.Function == "runtime.gopanic":
			calls = nil // those were deferred calls, which may have passed the panic on
		case !strings.HasPrefix(frame.Function, "runtime."):
			calls = append(calls, fmt.Sprintf("%s (%s:%d)", path.Base(frame.Function), path.Base(frame.File), frame.Line))
		}
	}
	return strings.Join(calls[:min(len(calls), shown)], " from ")
}
