package jinja

import (
	"context"
	"slices"

	"github.com/tombcheck/tombcheck/internal/files/source"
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
	return ExploreWith(ctx, &Scratch{}, render, same)
}

// A Scratch is the memory in which output is put together. The zero value is empty.
type Scratch struct{ spare buffer }

// ExploreWith is like [Explore], and uses the memory of earlier explorations.
func ExploreWith[T any](ctx context.Context, scratch *Scratch, render func(*Run) (T, error), same func(a, b T) bool) Exploration[T] {
	var e Exploration[T]
	worlds := []*world{{covered: map[branch]bool{}}}
	steps, runs := 0, 0
	var met forks
	if scratch.spare.recent == nil {
		scratch.spare.recent = map[int]source.Text{}
	}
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
			r.out, r.choices.forks = scratch.spare, met
			result, err := render(r)
			scratch.spare, r.out, met = r.out, buffer{}, r.choices.forks
			scratch.spare.truncate(mark{})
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
			if w.status[g.branch] == wanted && !w.covered[g.branch] && !reported[g.site] {
				reported[g.site] = true
				e.Unexplored = append(e.Unexplored, facts.Gap{
					Location: g.site,
					Reason: "the template has too many variants, so one outcome of this condition was not analysed: " + g.reason +
						"; a template that is split has fewer", // if a flag would settle the condition, its reason names that flag
				})
			}
		}
	}
}
