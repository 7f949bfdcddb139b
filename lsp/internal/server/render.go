package server

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/report"
	"pulumi-k8s-lsp/internal/workspace"
)

type rendered struct {
	// Text is YAML, with comments at its head that say what it may lack.
	Text string `json:"text"`
	// Target is the one of Targets that was rendered, or "" if the file takes part in none.
	Target  string   `json:"target"`
	Targets []string `json:"targets"`
}

func (v *view) render(ctx context.Context, arguments commandArguments) (any, error) {
	// The preview outlives the document that it was opened from.
	path, isFile := pathOf(arguments.URI, runtime.GOOS)
	switch {
	case v.document != nil:
		path = v.document.Path
	case isFile:
		path = workspace.Identify(path)
	default:
		return nil, errors.New("there is no file to render")
	}
	targets, err := v.session.TargetsOf(ctx, path)
	if err != nil {
		return nil, err
	}
	result := rendered{Targets: []string{}}
	for _, target := range targets {
		result.Targets = append(result.Targets, target.Name)
	}
	var chosen *workspace.TargetName
	if len(targets) > 0 {
		chosen = &targets[max(slices.Index(result.Targets, arguments.Target), 0)]
		result.Target = chosen.Name
	}
	rendering, err := v.session.Render(ctx, path, chosen)
	if err != nil {
		return nil, err
	}

	var text strings.Builder
	comment := func(line string) { text.WriteString("# " + report.Printable(line) + "\n") }
	if chosen != nil {
		comment("Target: " + chosen.Name)
	}
	if rendering.Failed {
		comment("The real tool would fail here; see the problems. These objects are as near as can be told.")
	}
	for _, unread := range rendering.Unread {
		comment("Not read in full: " + unread.Reason)
	}
	if len(rendering.Objects) == 0 {
		comment("There are no objects.")
	}
	err = report.WriteObjects(&text, rendering.Objects)
	result.Text = text.String()
	return result, err
}
