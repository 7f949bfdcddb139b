package engine

import (
	"context"
	"slices"

	"pulumi-k8s-lsp/internal/ignore"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/yaml"
)

// Adviser puts objects to a cluster. Known tells what else the same files would create.
type Adviser func(ctx context.Context, subjects []*Subject, known *Knowledge) *Advice

// Subject is an object that is meant for a cluster.
type Subject struct {
	*rules.Object
	Destination rules.Destination
	// Report is that of the file which holds the object, with its offline findings.
	Report *Report
}

// Advice is what a cluster said.
type Advice struct {
	// Cluster names the context, its server and its version.
	Cluster string
	Answers []*Answer
	// Notes say what could not be asked, where that is nobody's fault.
	Notes []string
	// Failures are why the advice is incomplete.
	Failures []error
}

// Judged counts the objects that the server accepted or refused.
func (a *Advice) Judged() (count int) {
	for _, answer := range a.Answers {
		if answer.Judged {
			count++
		}
	}
	return count
}

// Answer is what a cluster said of one object. It holds no tree.
type Answer struct {
	// Report is that of the object's Subject.
	Report *Report
	Type   rules.TypeName
	// Extent is the object's text.
	Extent   syntax.Location
	Findings []*rules.Finding
	// Judged means that the server accepted or refused the object itself.
	Judged bool
	Live   []LiveField
}

// LiveField is the value that a written field has in the cluster.
type LiveField struct {
	// Key and Value are where the field is written.
	Key, Value syntax.Location
	// Shown is the live value, or "" if it must not be shown.
	Shown    string
	Managers []string
}

// Subjects returns the objects of a checked file, with all that is unknown marked so. Patches are left out.
func (e *Engine) Subjects(ctx context.Context, report *Report, known *Knowledge) (subjects []*Subject) {
	if report.Objects == 0 {
		return nil
	}
	world := rules.World{Catalog: e.Catalog, Files: e.Files, Use: report.use, Index: known.Index, Definition: e.definitions(known)}
	world.Checked = func(object *rules.Object) {
		// An object with a group of its own is one that the operator makes.
		if object.Origin == rules.Patch || object.Group != "" || object.APIVersion == "" || object.Kind == "" {
			return
		}
		subject := &Subject{Object: object, Report: report}
		for _, tool := range []any{report.use, object.Context} {
			if deployer, ok := tool.(rules.Deployer); ok {
				subject.Destination = deployer.Destination(object)
			}
		}
		if !subject.Destination.Withheld {
			subjects = append(subjects, subject)
		}
	}
	source, unit := e.claimAs(report.File, report.use)
	if unit == nil {
		source, unit = manifestSource(report.File), &rules.Unit{}
		for _, stretch := range yaml.Split(report.Text) {
			// Of a broken document, the tree may not be what was meant.
			if read := yaml.ParsePart(source, stretch, rules.ManifestOptions); !slices.ContainsFunc(read.Problems, isBreakage) {
				unit.Objects = append(unit.Objects, rules.Manifests(rules.Manifest, read.Roots...)...)
			}
		}
	}
	Registry().Run(ctx, world, source, unit)
	return subjects
}

func isBreakage(problem syntax.Problem) bool {
	return problem.Fault == syntax.Malformed || problem.Fault == syntax.LimitExceeded
}

// Sift applies ignore comments and settings to findings that come from a cluster.
func (e *Engine) Sift(findings []*rules.Finding) (kept []*rules.Finding) {
	for _, finding := range findings {
		if path := finding.Location.Path; !e.commentsOf(path).Silences(finding, ignore.Usage{}) {
			if graded := e.choices(path).Grade(finding); graded != nil {
				kept = append(kept, graded)
			}
		}
	}
	return kept
}
