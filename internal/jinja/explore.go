package jinja

import (
	"context"
	"errors"
	"slices"

	"github.com/tombcheck/tombcheck/internal/source"
	"github.com/tombcheck/tombcheck/lint/facts"
)

// MaxVariants is the most variants that [Explore] renders for unknown conditions.
const MaxVariants = 8

// maxRuns also counts the runs that fail or repeat a result.
const maxRuns = 4 * MaxVariants

// An Exploration is what [Explore] found.
type Exploration[T any] struct {
	// Variants are the distinct results of the runs that succeeded.
	Variants []T
	// Errors are those of the runs that failed, without repeats. An error made by
	// [Raise] after an unknown condition is left out, unless no run succeeded
	// with the same answers to [Run.Decide].
	Errors []*Error
	// Unexplored lists the conditions of which one outcome was never rendered.
	Unexplored []facts.Gap
}

// Variants explores a template whose host keeps no state.
func Variants(ctx context.Context, t *Template, host Host) Exploration[source.Text] {
	return Explore(ctx,
		func(r *Run) (source.Text, error) { return r.Render(t, host) },
		func(a, b source.Text) bool { return a.String == b.String })
}

// Explore calls render with new runs until each unknown condition has gone both
// ways. A result for which same reports true against an earlier one is dropped.
func Explore[T any](ctx context.Context, render func(*Run) (T, error), same func(a, b T) bool) Exploration[T] {
	var e Exploration[T]
	worlds := []*world{{}}
	steps, runs := 0, 0
	// The worlds take turns, so that the cap is shared fairly.
	for progress := true; progress && ctx.Err() == nil; {
		progress = false
		for i := 0; i < len(worlds); i++ {
			w := worlds[i]
			if w.started && (len(e.Variants) >= MaxVariants || runs >= maxRuns || steps > MaxSteps) {
				continue
			}
			r := NewRun(ctx)
			if !w.plan(&r.choices) {
				continue
			}
			result, err := render(r)
			if err == nil && !slices.ContainsFunc(e.Variants, func(v T) bool { return same(v, result) }) {
				e.Variants = append(e.Variants, result)
			}
			w.learn(r.choices.trace, err)
			worlds = w.branchOut(worlds, r.choices.asked)
			progress, steps, runs = true, steps+r.steps, runs+1
		}
	}
	e.report(ctx, worlds)
	return e
}

func (e *Exploration[T]) report(ctx context.Context, worlds []*world) {
	if err := ctx.Err(); err != nil {
		e.Errors = []*Error{stopped(err)}
		return
	}
	for _, w := range worlds {
		for _, err := range w.failures() {
			if !slices.ContainsFunc(e.Errors, func(old *Error) bool { return old.At == err.At && old.Reason == err.Reason }) {
				e.Errors = append(e.Errors, err)
			}
		}
	}
	if len(e.Variants) == 0 {
		return // the errors say it all
	}
	reported := map[facts.Location]bool{}
	for _, w := range worlds {
		for _, g := range w.goals {
			covered := slices.ContainsFunc(worlds, func(w *world) bool { return w.status[g.branch] == rendered })
			if w.status[g.branch] == wanted && !covered && !reported[g.site] {
				reported[g.site] = true
				e.Unexplored = append(e.Unexplored, facts.Gap{
					Location: g.site,
					Reason:   "the template has too many variants, so one outcome of this condition was not analysed: " + g.reason,
				})
			}
		}
	}
}

// A world is the search for branches under one set of answers to the host's questions.
type world struct {
	affirmed  []string // the questions answered with true, sorted
	started   bool
	succeeded bool
	exhausted bool // a limit was hit
	status    map[branch]status
	goals     []goal
	target    branch // what the current run is meant to reach
	errors    []*Error
	refusal   *Error // the first error that was raised after an unknown condition
}

type status uint8

const (
	unseen status = iota
	wanted
	rendered
	unreachable // the condition cannot have this outcome here
	fatal       // the run fails after it
)

// A goal is a branch to be rendered, with the steps that led to its condition.
type goal struct {
	step
	path []step
}

// plan sets up a run that heads for the first branch still wanted, if there is one.
func (w *world) plan(c *choices) bool {
	c.world = w
	if !w.started {
		w.started = true
		return true
	}
	i := slices.IndexFunc(w.goals, func(g goal) bool { return w.status[g.branch] == wanted })
	if i < 0 || w.exhausted {
		return false
	}
	g := w.goals[i]
	w.target = g.branch
	c.assume(g.id, g.outcome)
	for _, s := range g.path {
		if w.status[s.branch] != fatal {
			c.assume(s.id, s.outcome)
		}
	}
	return true
}

// prefer returns b or its opposite, whichever can teach more. One run thus
// covers many independent conditions.
func (w *world) prefer(b branch) branch {
	this, other := w.status[b], w.status[b.opposite()]
	if this == fatal || this != wanted && other == wanted {
		return b.opposite()
	}
	return b
}

// learn records the branches that a run took, and how it ended.
func (w *world) learn(trace []step, err error) {
	if w.status == nil && len(trace) > 0 {
		w.status = map[branch]status{}
	}
	for i, s := range trace {
		for _, b := range []branch{s.branch, s.opposite()} {
			if w.status[b] == unseen {
				w.status[b] = wanted
				w.goals = append(w.goals, goal{step{b, s.reason}, trace[:i]})
			}
		}
		if err == nil {
			w.status[s.branch] = rendered
		}
	}
	progress := false
	if err == nil {
		w.succeeded = true
	} else {
		w.record(asError(err), len(trace) > 0)
		progress = w.blame(trace)
	}
	if !progress && w.status[w.target] == wanted {
		w.status[w.target] = unreachable
	}
}

func (w *world) record(err *Error, afterChoice bool) {
	w.exhausted = errors.Is(err, errLimit)
	if !err.Raised || !afterChoice {
		w.errors = append(w.errors, err)
	} else if w.refusal == nil {
		w.refusal = err
	}
}

// blame marks the last branch before a failure, and goes on to the one before if
// both outcomes fail. It reports whether that was news.
func (w *world) blame(trace []step) (news bool) {
	for _, s := range slices.Backward(trace) {
		news = news || w.status[s.branch] != fatal
		if w.status[s.branch] == rendered {
			// It has worked before, so the fault lies with an earlier branch.
			news = false
			continue
		}
		w.status[s.branch] = fatal
		if w.status[s.opposite()] != fatal {
			break
		}
	}
	return news
}

func (w *world) failures() []*Error {
	if w.succeeded || w.refusal == nil {
		return w.errors
	}
	return append(w.errors, w.refusal)
}

// branchOut adds a world for each question that w answered with false.
func (w *world) branchOut(worlds []*world, asked []string) []*world {
	for _, name := range asked {
		affirmed := slices.Compact(slices.Sorted(slices.Values(append([]string{name}, w.affirmed...))))
		known := slices.ContainsFunc(worlds, func(w *world) bool { return slices.Equal(w.affirmed, affirmed) })
		if !known && len(worlds) < MaxVariants {
			worlds = append(worlds, &world{affirmed: affirmed})
		}
	}
	return worlds
}
