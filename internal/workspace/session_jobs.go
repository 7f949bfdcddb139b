package workspace

import (
	"context"
	"slices"
	"time"

	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/reads"
)

// step is how far back a file's checking must start again.
type step uint8

const (
	upToDate step = iota
	linking
	reading
)

// job keeps one file's report current.
type job struct {
	path string
	// due is the step that comes next, and running the one under way. Queued is the last one that it waits for in a queue.
	due, running, queued step
	// listed means that a walk of the folders finds the file, and above that it is a kustomization or chart above an open one.
	listed, above bool
	// open leaves it to the foreground.
	open   bool
	cancel context.CancelFunc

	// exists means that the file has been read, and learnt from.
	exists bool
	// result is kept only for an open file. A closed one is read again to be linked, which saves a sixth of the memory.
	result *engine.Result
	// What the result and the report were computed from.
	readRecord, linkRecord *reads.Record
}

// jobs decides which file is checked next. The session's lock guards it.
type jobs struct {
	byPath map[string]*job
	// urgent holds the jobs that the user is waiting for, until they are up to date.
	urgent []*job
	// toRead and toLink may hold jobs that no longer wait for that step.
	toRead, toLink []*job
	// unfinished counts the jobs that are due or running, and unread those of them that have reading to do.
	unfinished, unread int
	lastEdit           time.Time

	wakeForeground, wakeBackground chan struct{}
}

func newJobs() jobs {
	return jobs{byPath: map[string]*job{}, wakeForeground: make(chan struct{}, 1), wakeBackground: make(chan struct{}, 1)}
}

// of returns a file's job. A new one is due to be read.
func (q *jobs) of(path string) *job {
	j := q.byPath[path]
	if j == nil {
		j = &job{path: path}
		q.byPath[path] = j
		q.repeat(j, reading)
	}
	return j
}

// set changes a job's state, and keeps the counts and queues in step with it.
func (q *jobs) set(j *job, due, running step) {
	count := func(sign int) {
		if last := max(j.due, j.running); last != upToDate {
			q.unfinished += sign
			if last == reading {
				q.unread += sign
			}
		}
	}
	count(-1)
	j.due, j.running = due, running
	count(+1)

	switch {
	case due == upToDate && running == upToDate:
		q.urgent = slices.DeleteFunc(q.urgent, func(other *job) bool { return other == j })
	case j.open:
	case due == reading && j.queued != reading:
		j.queued, q.toRead = reading, append(q.toRead, j)
	case due == linking && j.queued != linking:
		j.queued, q.toLink = linking, append(q.toLink, j)
	}
}

// repeat schedules a job again from a step on, and cancels its running step if that is now out of date.
func (q *jobs) repeat(j *job, from step) {
	if j.running != upToDate && from >= j.running {
		j.cancel()
	}
	q.set(j, max(j.due, from), j.running)
	if j.open {
		wakeUp(q.wakeForeground)
	} else {
		wakeUp(q.wakeBackground)
	}
}

// prioritize puts a job, which may be nil, before all that the user is not waiting for.
func (q *jobs) prioritize(j *job) {
	if j != nil && max(j.due, j.running) != upToDate && !slices.Contains(q.urgent, j) {
		q.urgent = append(q.urgent, j)
		wakeUp(q.wakeForeground)
	}
}

// nextUrgent returns an urgent job that can start, or nil. Reading comes first, since it outdates links.
func (q *jobs) nextUrgent() (next *job) {
	for _, j := range q.urgent {
		if j.running == upToDate && (next == nil || j.due > next.due) {
			next = j
		}
	}
	return next
}

// nextQueued returns the job that has waited longest, or nil. No link starts while there is reading to do.
func (q *jobs) nextQueued() *job {
	queue, wanted := &q.toRead, reading
	if q.unread == 0 {
		queue, wanted = &q.toLink, linking
	}
	for len(*queue) > 0 {
		j := (*queue)[0]
		*queue = (*queue)[1:]
		if j.queued == wanted {
			j.queued = upToDate
		}
		// One that is running is queued again when it ends.
		if j.due == wanted && j.running == upToDate && !j.open {
			return j
		}
	}
	*queue = nil
	return nil
}

// debounceDelay is how long typing must pause before other files are checked again. The edited file itself never waits.
const debounceDelay = 40 * time.Millisecond

// debounceRemaining returns how long work that is not urgent must still wait.
func (q *jobs) debounceRemaining() time.Duration { return debounceDelay - time.Since(q.lastEdit) }
