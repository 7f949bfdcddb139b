package cluster

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/index"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/schema"
)

// survey is one check of many objects against the cluster, with what their questions share.
type survey struct {
	*Client
	ctx  context.Context
	stop context.CancelCauseFunc

	known *engine.Knowledge
	// planned holds the questions about each kind, by name.
	planned map[string]map[string]*question
	// indexed holds the names that the workspace gives objects of each kind; "" is one that is unknown.
	indexed map[string]map[string]bool
	reads   sync.Map
	// stalls counts the requests that the server failed only after a long time.
	stalls atomic.Int32
}

// Advise puts each subject, and a Pod for each workload, to the cluster as a dry run. It is an engine.Adviser.
func (c *Client) Advise(ctx context.Context, subjects []*engine.Subject, known *engine.Knowledge) *engine.Advice {
	s := &survey{Client: c, known: known, planned: map[string]map[string]*question{}, indexed: map[string]map[string]bool{}}
	s.ctx, s.stop = context.WithCancelCause(ctx)
	defer s.stop(nil)
	questions := make([]*question, len(subjects))
	for i, subject := range subjects {
		questions[i] = s.newQuestion(subject)
		insert(s.planned, subject.Kind, questions[i].name, questions[i])
	}
	for _, object := range known.Index.Search(func(*index.Object) bool { return true }) {
		insert(s.indexed, object.Kind, object.Name, true)
	}
	if err := inParallel(s.ctx, len(questions), func(i int) error { questions[i].ask(); return nil }); err != nil {
		s.stop(err)
	}

	advice := &engine.Advice{Cluster: c.String()}
	for _, q := range questions {
		advice.Answers = append(advice.Answers, q.answer)
	}
	advice.Notes = gather(questions, func(q *question) []string { return q.notes })
	if cause := context.Cause(s.ctx); cause != nil {
		advice.Failures = append(advice.Failures, c.wrapError(cause))
	}
	if denied := gather(questions, func(q *question) []string { return q.denied }); len(denied) > 0 {
		advice.Failures = append(advice.Failures, c.wrapError(errors.New("no permission to "+strings.Join(denied, "; to "))))
	}
	for _, failure := range gather(questions, func(q *question) []string { return q.failures }) {
		advice.Failures = append(advice.Failures, c.wrapError(errors.New(failure)))
	}
	return advice
}

func insert[V any](table map[string]map[string]V, kind, name string, value V) {
	if table[kind] == nil {
		table[kind] = map[string]V{}
	}
	table[kind][name] = value
}

// gather says each remark once, with the objects that it is about.
func gather(questions []*question, of func(*question) []string) (remarks []string) {
	about := map[string][]string{}
	for _, q := range questions {
		for _, remark := range slices.Compact(slices.Sorted(slices.Values(of(q)))) {
			about[remark] = append(about[remark], q.title())
		}
	}
	for _, remark := range sortedKeys(about) {
		remarks = append(remarks, fmt.Sprintf("%s (%s)", remark, listFirst(slices.Compact(slices.Sorted(slices.Values(about[remark]))))))
	}
	return remarks
}

// inParallel calls work for each index below count, until one fails. A panic is a failure.
func inParallel(ctx context.Context, count int, work func(i int) error) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var next atomic.Int64
	var running sync.WaitGroup
	for range min(count, workers) {
		running.Go(func() {
			defer func() {
				if cause := recover(); cause != nil {
					stop(outage{fmt.Errorf("internal error: %v\n%s", cause, debug.Stack())})
				}
			}()
			for i := int(next.Add(1)) - 1; i < count && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
				if err := work(i); err != nil {
					stop(err)
				}
			}
		})
	}
	running.Wait()
	return context.Cause(ctx)
}

// stopOnOutage stops the survey if the error is an outage, and returns the error.
func (s *survey) stopOnOutage(err error) error {
	if _, isOutage := errors.AsType[outage](err); isOutage {
		s.stop(err)
	}
	return err
}

// creates reports whether the files would, or may, create an object.
func (s *survey) creates(kind, name string) bool {
	return s.planned[kind][name] != nil || s.indexed[kind][name] || s.indexed[kind][""]
}

// defines reports whether the files hold the CRD of a subject's kind.
func (s *survey) defines(subject *engine.Subject) bool {
	if s.known.Defines(rules.TypeName{APIVersion: subject.APIVersion, Kind: subject.Kind}, subject.Report.Path) {
		return true
	}
	group, _ := schema.SplitAPIVersion(subject.APIVersion)
	for name := range s.indexed["CustomResourceDefinition"] {
		if _, own, _ := strings.Cut(name, "."); name == "" || own == group && subject.Schema == nil {
			return true
		}
	}
	return false
}

// remember does each read once in a survey.
func (s *survey) remember(path string, read func() (any, error)) (any, error) {
	entry, _ := s.reads.LoadOrStore(path, sync.OnceValues(read))
	value, err := entry.(func() (any, error))()
	return value, s.stopOnOutage(err)
}

// read returns a document, or nil if there is none.
func (s *survey) read(path string) (any, error) {
	value, err := s.remember(path, func() (any, error) { return s.get(s.ctx, path) })
	if hasCode(err, http.StatusNotFound) {
		return nil, nil
	}
	return value, err
}

// readAll returns a collection's items, and none if the server lacks the collection.
func (s *survey) readAll(path, accept string) ([]any, error) {
	value, err := s.remember(path, func() (any, error) { return s.list(s.ctx, path, accept) })
	if hasCode(err, http.StatusNotFound) {
		return nil, nil
	}
	return items(value), err
}

// endpoint is where the server keeps one kind.
type endpoint struct {
	apiVersion, plural string
	namespaced         bool
	// stored is false for a kind such as a review, whose creation is an action that need not honour a dry run.
	stored bool
}

var pods = &endpoint{apiVersion: "v1", plural: "pods", namespaced: true, stored: true}

func versionPath(apiVersion string) string {
	if strings.Contains(apiVersion, "/") {
		return "/apis/" + apiVersion
	}
	return "/api/" + apiVersion
}

func (e *endpoint) path(namespace string) string {
	if e.namespaced {
		return versionPath(e.apiVersion) + "/namespaces/" + namespace + "/" + e.plural
	}
	return versionPath(e.apiVersion) + "/" + e.plural
}

// isSegment reports whether a text from a file stays one step of a URL's path.
func isSegment(name string) bool {
	return name != "" && name != "." && name != ".." && !strings.ContainsAny(name, "/%")
}

// endpointOf returns nil for a kind that the server does not serve.
func (s *survey) endpointOf(apiVersion, kind string) (*endpoint, error) {
	if group, version := schema.SplitAPIVersion(apiVersion); !isSegment(version) || version != apiVersion && !isSegment(group) {
		return nil, nil
	}
	served, err := s.read(versionPath(apiVersion))
	for _, resource := range items(served, "resources") {
		if name := text(resource, "name"); text(resource, "kind") == kind && isSegment(name) {
			verbs := items(resource, "verbs")
			stored := slices.Contains(verbs, "create") && slices.Contains(verbs, "get")
			return &endpoint{apiVersion, name, dig(resource, "namespaced") == true, stored}, nil
		}
	}
	return nil, err
}
