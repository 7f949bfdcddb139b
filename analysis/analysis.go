// Package analysis checks Kubernetes objects for other Go programs: text and
// schemas in, findings and fixes out. It is the engine behind lint and the
// language server.
//
// It does no I/O of its own, uses no network, and knows no protocol.
// Later versions may find more, word messages otherwise, and add fields to its structs.
package analysis

import (
	"context"
	"fmt"
	"io/fs"

	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/files"
	internal "pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/schema"
)

// Options are the choices for a check. The zero value is ready to use.
type Options struct {
	// Catalog holds the schemas. The default is the newest bundled release.
	Catalog *schema.Catalog
}

// Report is the outcome of a check.
type Report struct {
	// Findings follow the order of the paths, then their place in the file. One
	// may lie in a file that is not among the paths, if a program imports it.
	Findings []Finding
	// Objects counts the objects; Unchecked counts those of them that have no schema.
	Objects, Unchecked int
}

// Check checks the files at paths in fsys, in the light of each other. It also
// reads whatever their charts, kustomizations and Pulumi projects need, wherever
// fsys lets it: for a stranger's folder, take fsys from an [os.Root].
//
// It honours ignore comments, but applies no settings file, and loads no schema that a
// comment names. It fails only if one of paths cannot be read, or ctx ends.
func Check(ctx context.Context, fsys fs.FS, paths []string, options Options) (*Report, error) {
	checker := &engine.Engine{Catalog: (*internal.Catalog)(options.Catalog), Files: files.FromFS(fsys)}
	if options.Catalog == nil {
		checker.Catalog = internal.Bundled(internal.Newest)
	}
	known := engine.NewKnowledge()
	results := make([]*engine.Result, len(paths))
	for i, path := range paths {
		text, err := checker.Files.Read("/" + path)
		if err != nil {
			return nil, fmt.Errorf("cannot check %s: %w", path, err)
		}
		results[i] = checker.Read(ctx, engine.File{Path: "/" + path, Text: text, Named: true}, nil)
		known.Learn(results[i])
	}
	type mistake struct {
		at      syntax.Location
		message string
	}
	report, seen := &Report{}, map[mistake]bool{}
	for _, result := range results {
		linked := result.Link(ctx, known)
		report.Objects += linked.Objects
		report.Unchecked += len(linked.Unchecked)
		for _, finding := range linked.Findings {
			// Two programs that import one constant both report it.
			if key := (mistake{finding.Location, finding.Message}); !seen[key] {
				seen[key], report.Findings = true, append(report.Findings, newFinding(finding))
			}
		}
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return report, nil
}
