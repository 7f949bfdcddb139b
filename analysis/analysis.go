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
	"slices"

	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/load"
	"pulumi-k8s-lsp/internal/rules"
	internal "pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/settings"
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
	// may lie in a file that is not among the paths, if one of them imports or deploys it.
	Findings []Finding
	// Objects counts the objects; Unchecked counts those of them that have no schema.
	Objects, Unchecked int
}

// Check checks the files at paths in fsys, in the light of each other. It also
// reads whatever their charts, kustomizations and Pulumi projects need, wherever
// fsys lets it: for an untrusted folder, take fsys from an [os.Root].
//
// It honours ignore comments, but applies no settings file, and loads no schema that a
// comment names. It fails only if one of paths cannot be read, or ctx ends.
func Check(ctx context.Context, fsys fs.FS, paths []string, options Options) (*Report, error) {
	checker := &engine.Engine{Catalog: (*internal.Catalog)(options.Catalog)}
	if options.Catalog == nil {
		checker.Catalog = internal.Bundled(internal.Newest)
	}
	source := files.FromFS(fsys)
	known := engine.NewKnowledge(source, nil)
	batch := &engine.Batch{
		Known:  known,
		Ledger: engine.NewLedger(known, func(string) settings.Choices { return settings.Choices{} }, func(string) string { return "/" }),
		Engine: func(string) *engine.Engine { return checker },
		Load:   source.Read,
		Others: func() []string { return candidatesIn(fsys) },
	}
	for _, path := range paths {
		batch.Files = append(batch.Files, engine.File{Path: "/" + path, Named: true})
	}
	checked := batch.Check(ctx)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if len(checked.Failures) > 0 {
		return nil, fmt.Errorf("cannot check %s: %w", checked.Failures[0].Path[1:], checked.Failures[0].Err)
	}

	report, place := &Report{}, map[string]int{}
	for i, file := range checked.Reports {
		report.Objects += file.Objects
		report.Unchecked += len(file.Unchecked)
		place[file.Path] = i - len(checked.Reports)
	}
	findings := batch.Findings()
	slices.SortStableFunc(findings, func(a, b *rules.Finding) int { return place[a.Location.Path] - place[b.Location.Path] })
	for _, finding := range findings {
		report.Findings = append(report.Findings, newFinding(finding))
	}
	return report, nil
}

// candidatesIn lists the files that may hold Kubernetes objects. A folder that cannot be read holds none.
func candidatesIn(fsys fs.FS) (paths []string) {
	_ = fs.WalkDir(fsys, ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case entry.IsDir() && load.IsCache(entry.Name()):
			return fs.SkipDir
		case entry.Type().IsRegular() && engine.IsCandidate(path):
			paths = append(paths, "/"+path)
		}
		return nil
	})
	return paths
}
