package main

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// A check is one way to run tombcheck.
type check struct {
	binary, folder string
	flags          []string
}

// A cost is the median of several runs of a check.
type cost struct {
	seconds, megabytes float64
	// ratio is its time against that of the last check that it was run in turn with.
	ratio float64
}

// inTurn runs checks one after another several times, so that a busy machine slows all alike.
func (m *measurer) inTurn(checks ...check) ([]cost, error) {
	const rounds = 5
	seconds, megabytes := make([][]float64, len(checks)), make([][]float64, len(checks))
	for range rounds {
		for i, c := range checks {
			f, err := m.finish(c.binary, c.folder, append([]string{"check"}, c.flags...)...)
			if err != nil {
				return nil, err
			}
			seconds[i] = append(seconds[i], (f.state.UserTime() + f.state.SystemTime()).Seconds())
			megabytes[i] = append(megabytes[i], peakMegabytes(f.state))
		}
	}
	costs := make([]cost, len(checks))
	for i := range checks {
		var ratios []float64
		for round, last := range seconds[len(checks)-1] {
			ratios = append(ratios, seconds[i][round]/last)
		}
		costs[i] = cost{median(seconds[i]), median(megabytes[i]), median(ratios)}
	}
	return costs, nil
}

func median(values []float64) float64 { return quantile(slices.Sorted(slices.Values(values)), 0.5) }

// speed prints what a check of each folder costs.
func (m *measurer) speed(folders []string) error {
	var seconds []float64
	for _, folder := range folders {
		checks := []check{{binary: m.binary, folder: folder}}
		if m.against != "" {
			checks = append(checks, check{binary: m.against, folder: folder})
		}
		costs, err := m.inTurn(checks...)
		if err != nil {
			return err
		}
		own := costs[0]
		if seconds = append(seconds, own.seconds); m.against == "" {
			m.row("%s\t%.2f s\t%.0f MB", folder, own.seconds, own.megabytes)
		} else {
			m.row("%s\t%.2f s\t%.0f MB\t%.2f times the other, which takes %.0f MB", folder, own.seconds, own.megabytes, own.ratio, costs[1].megabytes)
		}
	}
	m.row("median project: %.2f s; slowest: %.2f s", median(seconds), slices.Max(seconds))
	return nil
}

// hook prints what --new-since costs once a model has gained a line.
func (m *measurer) hook(folders []string) error {
	return eachCopy(folders, func(folder string, files map[string][]string) error {
		for _, name := range draw(files[modelFiles], cmp.Or(m.each, 3), m.seed) {
			file := filepath.Join(folder, name)
			text, err := os.ReadFile(file)
			if err != nil {
				return err
			}
			if err := os.WriteFile(file, append([]byte("\n"), text...), 0o600); err != nil {
				return err
			}
			costs, err := m.inTurn(check{m.binary, folder, []string{"--new-since", "HEAD"}}, check{binary: m.binary, folder: folder})
			if err != nil {
				return err
			}
			m.row("%s\t%.2f checks\t%.0f MB", name, costs[0].ratio, costs[0].megabytes)
			if err := os.WriteFile(file, text, 0o600); err != nil {
				return err
			}
		}
		return nil
	})
}

// The sorts of file that are edited.
const (
	modelFiles = "models"
	yamlFiles  = "YAML"
	macroFiles = "macros"
	// projectFile is a sort of its own, as any edit of it takes a new run.
	projectFile = "dbt_project.yml"
)

// eachCopy calls a function with a copy of each dbt project, and its files by their sort.
func eachCopy(projects []string, use func(folder string, files map[string][]string) error) error {
	for _, project := range projects {
		files := map[string][]string{projectFile: {projectFile}}
		err := eachFile(project, func(name string, _ []byte) error {
			switch top, _, _ := strings.Cut(name, "/"); top + path.Ext(name) {
			case "models.sql":
				files[modelFiles] = append(files[modelFiles], name)
			case "models.yml":
				files[yamlFiles] = append(files[yamlFiles], name)
			case "macros.sql":
				files[macroFiles] = append(files[macroFiles], name)
			}
			return nil
		})
		if err == nil {
			err = inCopy(project, func(folder string) error { return use(folder, files) })
		}
		if err != nil {
			return err
		}
	}
	return nil
}
