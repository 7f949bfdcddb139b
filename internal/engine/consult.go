package engine

import (
	"context"
	"slices"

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
	// Report is that of the file which holds the object.
	Report *Report
	// Offline are the findings that the object's file or target has without a cluster.
	Offline []*rules.Finding
}

// Advice is what a cluster said.
type Advice struct {
	// Cluster names the context, its server and its version.
	Cluster string
	Answers []*Answer
	// Notes name what was skipped for a reason that is no failure.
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

// FilterFunc applies ignore comments and settings to findings.
type FilterFunc func([]*rules.Finding) []*rules.Finding

// Subjects returns the objects that a checked file sends to a cluster, with all that is unknown marked so:
// its own unless targets build them, and those of its targets. Wanted gives the report of each file
// whose objects are to be returned, and nil for any other.
func (e *Engine) Subjects(ctx context.Context, known *Knowledge, report *Report, wanted func(path string) *Report, filter FilterFunc) (subjects []*Subject) {
	collect := func(offline []*rules.Finding, fileOf func(*rules.Object) string) func(*rules.Object) {
		offline = filter(offline)
		return func(object *rules.Object) {
			// An object with a group of its own is one that the operator makes.
			if object.Origin == rules.Patch || object.Group != "" || object.APIVersion == "" || object.Kind == "" {
				return
			}
			subject := &Subject{Object: object, Report: wanted(fileOf(object)), Offline: offline}
			if object.Deployer != nil {
				subject.Destination = object.Deployer.Destination(object)
			}
			if subject.Report != nil && !subject.Destination.Withheld {
				subjects = append(subjects, subject)
			}
		}
	}
	if report.Objects > 0 && !report.Built && wanted(report.Path) != nil {
		world := rules.World{Schemas: e.Schemas(known), Files: known.Files, Inclusion: known.inclusionOf(report.Path), Index: known.Index.ForChecks(nil)}
		world.Checked = collect(report.Findings, func(*rules.Object) string { return report.Path })
		source, unit := e.soundObjects(known, report.File)
		Registry().Run(ctx, world, source, unit)
	}
	if len(report.Targets) == 0 {
		return subjects
	}
	for i, target := range e.Targets(known, report.File) {
		offline := report.Targets[min(i, len(report.Targets)-1)].Findings
		e.CheckTarget(ctx, known, target, collect(offline, func(object *rules.Object) string { return object.Root.Span.Location().Path }))
	}
	return subjects
}

// soundObjects reads a file's objects but for those of a broken document, whose tree may not be what was meant.
func (e *Engine) soundObjects(known *Knowledge, file File) (*syntax.Source, *rules.Unit) {
	if source, unit := e.Claim(known, file); unit != nil {
		return source, unit
	}
	isBroken := func(problem syntax.Problem) bool {
		return problem.Fault == syntax.Malformed || problem.Fault == syntax.LimitExceeded
	}
	source, unit := manifestSource(file), &rules.Unit{}
	for _, stretch := range yaml.Split(file.Text) {
		if read := yaml.ParsePart(source, stretch, rules.ManifestOptions); !slices.ContainsFunc(read.Problems, isBroken) {
			unit.Objects = append(unit.Objects, rules.Manifests(rules.Manifest, read.Roots...)...)
		}
	}
	return source, unit
}
