// Package facts holds what the analysis knows about a project.
package facts

// A Project is everything under one root.
type Project struct{}
