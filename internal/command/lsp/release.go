package lsp

// While a project is checked again, a model is rechecked at each keystroke against the last
// analysis. That means holding two, which a large project has no memory for.

// largeProject is the number of queries from which two analyses can take more than 600 MB.
const largeProject = 2000

// isLarge reports whether an analysis holds the facts of a large project.
func (a *analysis) isLarge() bool {
	return a.result != nil && len(a.result.Project.Queries) >= largeProject
}

// release frees the facts of an analysis that a new run is about to replace. Its diagnostics
// stay, but requests and edited documents wait for the run.
func (a *analysis) release() {
	a.inUse.Lock()
	defer a.inUse.Unlock()
	a.result, a.deleteMap, a.usedUp = nil, nil, true
	a.released.Store(true)
}
