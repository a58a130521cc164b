package bind

import (
	"context"
	"slices"
	"sync"

	"github.com/tombcheck/tombcheck/internal/engine/parallel"
	"github.com/tombcheck/tombcheck/internal/sql/plan"
)

// A task binds the statements that fill one table, or one statement that fills none.
type task struct {
	*parallel.Task // nil until the tasks that it reads are listed
	table          *plan.Table
	jobs           []*job
	// filled is set if it has a table and jobs, and stays so once they are forgotten.
	filled bool
	// shape is the table as its readers see it, once the task is done.
	shape func() *plan.Shape
	// inherited is set if that is the shape which it had before an update.
	inherited bool
}

// A schedule lists the tasks, each after those that it reads.
type schedule struct {
	parallel.Graph
	catalog *catalog
	bind    func(*task)
	fillers map[*plan.Table][]*job
	tasks   []*task
	byTable map[*plan.Table]*task
	earlier map[*plan.Table]*task // of the last schedule, while this one is made
}

// newSchedule takes over the shapes of the last schedule, which may be nil.
func newSchedule(c *catalog, jobs []*job, bind func(*task), last *schedule) *schedule {
	s := &schedule{catalog: c, bind: bind, fillers: map[*plan.Table][]*job{}, byTable: map[*plan.Table]*task{}}
	if last != nil {
		s.earlier = last.byTable
	}
	for _, j := range jobs {
		s.fillers[j.fills()] = append(s.fillers[j.fills()], j)
	}
	for _, j := range jobs {
		if table := j.fills(); table != nil {
			s.taskOf(table)
		} else {
			s.add(&task{jobs: []*job{j}})
		}
	}
	for _, t := range c.all {
		s.taskOf(t)
	}
	s.fillers, s.earlier = nil, nil
	return s
}

func (s *schedule) taskOf(table *plan.Table) *task {
	t := s.byTable[table]
	if t == nil {
		t = &task{table: table, jobs: s.fillers[table], filled: len(s.fillers[table]) > 0}
		if earlier := s.earlier[table]; earlier != nil && (t.filled || !earlier.filled) {
			t.shape, t.inherited = earlier.shape, true
		} else {
			t.shape = sync.OnceValue(func() *plan.Shape { return scanShape(table, table.Shape) })
		}
		s.byTable[table] = t
		s.add(t)
	}
	return t
}

func (s *schedule) add(t *task) {
	var needs []*parallel.Task
	for _, j := range t.jobs {
		j.findNeeds(s.catalog)
		for _, table := range j.needs {
			needs = append(needs, s.taskOf(table).Task)
		}
	}
	t.Task = s.Add(func() { s.bind(t) }, needs...)
	s.tasks = append(s.tasks, t)
}

// findNeeds replaces the names of a job's tables by the tables.
func (j *job) findNeeds(c *catalog) {
	for _, name := range j.tables {
		if table := c.find(j.plan, name); table != nil {
			j.needs = append(j.needs, table)
		}
	}
	j.tables = nil
}

// substitute puts new jobs in the places of old ones, if each fills and needs the same tables, so
// that a new schedule would have the same order. Otherwise it reports false, and changes no task.
func (s *schedule) substitute(old, next []*job) bool {
	fits := func(was, now *job) bool {
		now.findNeeds(s.catalog)
		return was.fills() != nil && was.fills() == now.fills() && slices.Equal(was.needs, now.needs)
	}
	if len(s.byTable) != len(s.catalog.all) || !slices.EqualFunc(old, next, fits) {
		return false
	}
	for i, was := range old {
		jobs := s.byTable[was.fills()].jobs
		jobs[slices.Index(jobs, was)] = next[i]
	}
	return true
}

// runAgain does the finished tasks once more. Most find nothing to do, so it takes them in turn.
func (s *schedule) runAgain(ctx context.Context) error {
	for _, t := range s.tasks {
		if err := ctx.Err(); err != nil {
			return err
		}
		t.inherited = true
		s.bind(t)
	}
	return nil
}

// forgetJobs frees all but what [schedule.shapeFor] needs, once the tasks are done.
func (s *schedule) forgetJobs() {
	for _, t := range s.byTable {
		t.jobs = nil
	}
	s.Graph, s.tasks = parallel.Graph{}, nil
}

// shapeFor returns the columns of a table as a task sees them, and whether they come
// from a query. Within a cycle it sees only what is declared. A nil reader stands for
// the end of all tasks.
func (s *schedule) shapeFor(reader *task, table *plan.Table) (shape *plan.Shape, defined bool) {
	t := s.byTable[table]
	if t == nil || t.filled && reader != nil && !t.Precedes(reader.Task) {
		return scanShape(table, nil), false
	}
	if t.filled {
		t.Wait()
	}
	return t.shape(), table.Shape != nil
}
