package engine

import (
	"sync"

	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/index"
	"pulumi-k8s-lsp/internal/load"
	"pulumi-k8s-lsp/internal/reads"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/schema"
)

// Knowledge is what checks may know of a workspace's files: their texts,
// their objects, their CRDs and what includes what. It is safe for concurrent use.
type Knowledge struct {
	Files files.Reader
	Index *index.Index

	record *reads.Record
	*facts
}

type facts struct {
	graph *reads.Graph

	mu sync.RWMutex
	// definitions holds each kind's CRDs, sorted by path, and defined each file's kinds.
	definitions map[rules.TypeName][]definition
	defined     map[string][]*schema.Kind
	// includes are by the file that includes, and includers by the file that is included, sorted.
	includes, includers map[string][]load.Include
}

// NewKnowledge returns the knowledge of a workspace in which nothing has been read yet.
// The graph is told of every change. It is nil if results need not be kept current.
func NewKnowledge(source files.Source, graph *reads.Graph) *Knowledge {
	return &Knowledge{Files: files.NewReader(source, graph), Index: index.New(graph), facts: &facts{
		graph:       graph,
		definitions: map[rules.TypeName][]definition{},
		defined:     map[string][]*schema.Kind{},
		includes:    map[string][]load.Include{},
		includers:   map[string][]load.Include{},
	}}
}

// Recording returns a view that adds all that is read through it to a record.
func (k *Knowledge) Recording(record *reads.Record) *Knowledge {
	return &Knowledge{Files: k.Files.Recording(record), Index: k.Index, record: record, facts: k.facts}
}

// Learn records a file's objects and CRDs.
func (k *Knowledge) Learn(result *Result) {
	k.Index.Put(result.Path, result.Summaries())
	k.graph.Changed(k.define(result.Path, result.Definitions())...)
}

// Forget drops all that was learnt from a file.
func (k *Knowledge) Forget(path string) {
	k.Learn(&Result{File: File{Path: path}})
	k.Declare(path, nil)
}
