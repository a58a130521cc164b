// Package fault turns panics into errors. A bug that one file brings out makes that file a
// gap. Any other ends the work at hand with a message, and not the process with a trace.
package fault

import (
	"errors"
	"fmt"
)

// Prefix starts the message of every fault, so that fuzz tests can look for them.
const Prefix = "internal error: "

// A Panic is a panic that was caught. To panic with it again passes it on unchanged.
type Panic struct {
	Cause any
	// Place names the innermost calls that led to it.
	Place string
}

func (p *Panic) Error() string { return Prefix + fmt.Sprint(p.Cause) }

// Catch calls f, and returns its panic, if it has one, as a [*Panic].
func Catch(f func()) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case *Panic:
			err = cause
		default:
			err = &Panic{cause, placeOfPanic()}
		}
	}()
	f()
	return nil
}

// Guard returns the error of f or, if f panics, one that tells the user what to report.
func Guard(f func() error) (err error) {
	if p, panicked := errors.AsType[*Panic](Catch(func() { err = f() })); panicked {
		return p.Explain("tombcheck")
	}
	return err
}

// Explain returns an error that also says whose bug it is, and what to report.
func (p *Panic) Explain(culprit string) error {
	const advice = "Please report it with this message, what you were doing, and the output of `tombcheck version`"
	return fmt.Errorf("%w, in %s. This is a bug in %s, not a mistake in your files. %s", p, p.Place, culprit, advice)
}

// Is reports whether an error stems from a panic, which may have left work half done.
func Is(err error) bool {
	_, ok := errors.AsType[*Panic](err)
	return ok
}
