package source

import "slices"

// SameButForMacros reports whether two texts differ at most in where the macros that wrote
// them stand in their files. Only [Text.Written] and [Text.InMacro] can tell such texts apart.
func (t Text) SameButForMacros(next Text) bool {
	return t.String == next.String && slices.EqualFunc(t.Segments, next.Segments, func(a, b Segment) bool {
		if a.Call.IsValid() && a.At.Path() != a.Call.Path() && a.At.Path() == b.At.Path() {
			a.At = b.At
		}
		return a == b
	})
}
