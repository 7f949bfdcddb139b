package workspace

import (
	"context"
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"
	"sync"

	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/reads"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/settings"
)

// Session is a workspace while an editor has it open. Its methods only record
// what changed, and return at once. Two goroutines do the work: the foreground
// checks open documents and what the user is waiting for, and the background
// follows the saved files. A Session is safe for concurrent use.
type Session struct {
	listener Listener
	stop     context.CancelFunc
	workers  sync.WaitGroup
	disk     *Disk
	known    *engine.Knowledge
	// telling orders the calls of Failed and Misconfigured, and guards warned.
	telling sync.Mutex
	// warned holds what the user was last told of each settings file.
	warned map[string]string

	mu sync.Mutex // guards all below
	// graph calls back from Changed, so mu must be held to call Changed or to update known.
	graph    *reads.Graph
	ledger   *engine.Ledger
	snapshot *Snapshot
	folders  []string // as the editor names them
	// strays are the roots of open files that lie in no folder.
	strays  []string
	options Options
	jobs    jobs
	watch   watch
	outbox  outbox
	// answers holds what a cluster said of each open file's objects.
	answers map[string][]*engine.Answer
	// progressed is closed and replaced whenever a worker gets something done.
	progressed chan struct{}
}

// Listener is notified of a session's work. Calls of one method never overlap.
type Listener interface {
	// Checked gives all the findings that now lie in a file, which need not be open.
	Checked(snapshot *Snapshot, path string, findings []*rules.Finding)
	// Indexing says how many of a batch of files are done. The last call has done == total.
	Indexing(done, total int)
	// Misconfigured tells of a setting that cannot be followed.
	Misconfigured(error)
	// Failed tells of an unreadable file or an internal error. The session carries on.
	Failed(error)
}

// Document is one version of an open file. It is immutable.
type Document struct {
	engine.File
	// Name is what the editor calls the file.
	Name    string
	Version int32
}

// Snapshot is a session's texts and settings at one moment. It is immutable,
// but for Known, which follows the session.
type Snapshot struct {
	Workspace *Workspace
	Known     *engine.Knowledge
	documents map[string]*Document
}

// Document returns an open file, or nil.
func (s *Snapshot) Document(path string) *Document { return s.documents[path] }

// Text returns the text of any file in the workspace, or "" if it cannot be read.
func (s *Snapshot) Text(path string) string {
	if document := s.documents[path]; document != nil {
		return document.Text
	}
	text, _ := s.Workspace.Disk.Read(path)
	return text
}

// NewSession starts a session on some folders, which it begins to index.
func NewSession(listener Listener, folders []string, options Options) *Session {
	ctx, stop := context.WithCancel(context.Background())
	s := &Session{
		listener: listener, stop: stop, folders: folders, options: options,
		disk: NewDisk(rootsOf(folders)...), graph: reads.NewGraph(), jobs: newJobs(), outbox: newOutbox(),
		warned: map[string]string{}, answers: map[string][]*engine.Answer{}, progressed: make(chan struct{}),
	}
	s.disk.watched = &sync.Map{}
	s.known = engine.NewKnowledge(s.disk, s.graph)
	s.ledger = engine.NewLedger(s.known, func(path string) settings.Choices { return s.snapshot.Workspace.choices(path) }, s.disk.RootOf)
	// Loading schemas takes time, so it is left to the background.
	bundled, _ := New(s.disk, Options{Release: options.Release, Editor: EditorSettings{Release: options.Editor.Release, Rules: options.Editor.Rules}})
	s.snapshot = &Snapshot{Workspace: bundled, Known: s.known, documents: map[string]*Document{}}
	s.watch.starting = true
	hasSchemas := len(options.Schemas)+len(options.Editor.Schemas)+len(options.External.Locations) > 0 || options.External.Online
	s.request(pendingWork{rescan: true, reload: hasSchemas || options.Since != ""})
	s.workers.Go(func() { s.workInForeground(ctx) })
	s.workers.Go(func() { s.workInBackground(ctx) })
	return s
}

// Stop ends the session's work, and waits for that.
func (s *Session) Stop() {
	s.stop()
	s.workers.Wait()
}

// Configure changes the folders and the options.
func (s *Session) Configure(folders []string, options Options) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !slices.Equal(folders, s.folders) || !reflect.DeepEqual(options, s.options) {
		s.folders, s.options = folders, options
		s.request(pendingWork{reload: true})
	}
}

// Snapshot returns the present state.
func (s *Session) Snapshot() *Snapshot {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.snapshot
}

// Admit returns the identity of a file that the user opens. If it lies in none
// of the folders, its surroundings become readable, as they are for lint.
func (s *Session) Admit(given string) string {
	identity := Identify(given)
	s.mu.Lock()
	defer s.mu.Unlock()
	// A link from inside a folder must not widen what can be read.
	if !s.disk.Holds(identity) && !slices.ContainsFunc(s.folders, func(folder string) bool { return within(folder, given) }) {
		if root := rootOf(identity, path.Dir(identity)); !slices.Contains(s.strays, root) {
			s.strays = append(s.strays, root)
			s.disk.include(root)
			s.request(pendingWork{rescan: true})
		}
	}
	return identity
}

// Identify is Resolve for an absolute path whose last names may not exist.
func Identify(given string) string {
	for end := len(given); end > 0; end = strings.LastIndexByte(given[:end], '/') {
		if resolved, err := Resolve(given[:end]); err == nil {
			return resolved + given[end:]
		}
	}
	return given
}

// Put opens a document, or replaces its text.
func (s *Session) Put(document *Document) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.answers) > 0 {
		s.followEdit(document.Path, s.snapshot.Text(document.Path), document.Text)
	}
	isNew := s.snapshot.documents[document.Path] == nil
	s.publish(func(next *Snapshot) { next.documents[document.Path] = document })
	s.graph.Changed(s.disk.SetOverlay(document.Path, document.Text)...)
	s.textChanged(document.Path)
	s.jobs.prioritize(s.jobs.byPath[document.Path])
	if isNew {
		s.admitDeclarersAbove(document.Path)
	}
	if settings.IsFile(document.Path) {
		s.request(pendingWork{settings: true})
	}
}

// Close returns a file to what is saved.
func (s *Session) Close(path string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.snapshot.documents[path] == nil {
		return
	}
	s.publish(func(next *Snapshot) { delete(next.documents, path) })
	s.graph.Changed(s.disk.DropOverlay(path)...)
	s.textChanged(path)
	s.forgetAdvice(path)
	if settings.IsFile(path) {
		s.request(pendingWork{settings: true})
	}
}

// publish replaces the snapshot with a changed copy.
func (s *Session) publish(change func(next *Snapshot)) {
	next := *s.snapshot
	next.documents = maps.Clone(next.documents)
	change(&next)
	s.snapshot = &next
}

// AwaitEdits waits until Known holds the open documents as they now are.
func (s *Session) AwaitEdits(ctx context.Context) error {
	return s.await(ctx, func() bool { return len(s.jobs.urgent) == 0 })
}

// AwaitIndex waits until Known holds the saved files too.
func (s *Session) AwaitIndex(ctx context.Context) error {
	return s.await(ctx, func() bool { return !s.watch.busy && s.jobs.unread == 0 && len(s.jobs.urgent) == 0 })
}

// AwaitIdle waits until the listener has the current findings of every file.
func (s *Session) AwaitIdle(ctx context.Context) error {
	return s.await(ctx, func() bool {
		return s.isIdle() && !s.ledger.IsChanging() && len(s.outbox.due) == 0 && !s.outbox.sending
	})
}

func (s *Session) isIdle() bool { return !s.watch.busy && s.jobs.unfinished == 0 }

// Indexed reports whether Known holds the saved files.
func (s *Session) Indexed() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return !s.watch.busy
}

// await calls done, with the lock held, until it returns true.
func (s *Session) await(ctx context.Context, done func() bool) error {
	for {
		s.mu.Lock()
		finished, progressed := done(), s.progressed
		s.mu.Unlock()
		if finished {
			return ctx.Err()
		}
		select {
		case <-progressed:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// announce wakes every caller of await. The caller holds the lock.
func (s *Session) announce() {
	close(s.progressed)
	s.progressed = make(chan struct{})
}

// rootsOf returns what may be read on behalf of folders: their repositories.
func rootsOf(folders []string) (roots []string) {
	for _, folder := range folders {
		folder = Identify(folder)
		roots = append(roots, rootOf(folder, folder))
	}
	return roots
}

func wakeUp(wake chan<- struct{}) {
	select {
	case wake <- struct{}{}:
	default:
	}
}
