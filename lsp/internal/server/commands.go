package server

import (
	"context"
	"maps"
	"slices"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"pulumi-k8s-lsp/internal/schema"
)

// command runs beside later messages. The view has the document that the
// arguments name, if that is open.
type command func(v *view, ctx context.Context, arguments commandArguments) (any, error)

// commands lists what an editor may run through workspace/executeCommand.
func commands() map[string]command {
	return map[string]command{
		name + ".status":       (*view).status,
		name + ".render":       (*view).render,
		name + ".checkCluster": (*view).checkCluster,
		name + ".pullSchemas":  (*view).pullSchemas,
	}
}

func commandNames() []string { return slices.Sorted(maps.Keys(commands())) }

// commandArguments is the one argument of every command. It may be left out.
type commandArguments struct {
	URI uri.URI `json:"uri"`
	// Target is the name of the target to render, or "" for the first.
	Target string `json:"target"`
}

func (s *server) executeCommand(ctx context.Context, params *protocol.ExecuteCommandParams) (any, error) {
	if params.Command == applyEditCommand && s.client.appliesEdits {
		return nil, s.applyEdit(ctx, params.Arguments)
	}
	run := commands()[params.Command]
	if run == nil {
		return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "there is no command %q", params.Command)
	}
	var arguments commandArguments
	if len(params.Arguments) > 0 && protocol.Unmarshal(params.Arguments[0], &arguments) != nil {
		return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, `the argument of %s must be {"uri": "..."}`, params.Command)
	}
	v := s.viewOf(s.session.Snapshot())
	v.document = v.snapshot.Document(s.paths[arguments.URI])
	yield(ctx)
	return run(v, ctx, arguments)
}

type status struct {
	// KubernetesVersion is the release in force for the document.
	KubernetesVersion  string   `json:"kubernetesVersion"`
	KubernetesVersions []string `json:"kubernetesVersions"`
	// KubernetesVersionFrom is the settings file that sets the release over the editor's choice, if one does.
	KubernetesVersionFrom uri.URI `json:"kubernetesVersionFrom,omitempty"`
	Objects               int     `json:"objects"`
	// Unchecked names the document's kinds that have no schema.
	Unchecked []string `json:"unchecked"`
}

func (v *view) status(ctx context.Context, _ commandArguments) (any, error) {
	if err := v.session.AwaitIndex(ctx); err != nil {
		return nil, err
	}
	path := orZero(v.document).Path
	verdict, err := v.session.Verdict(ctx, path)
	if err != nil {
		return nil, err
	}
	report := orZero(verdict.Report)
	result := status{KubernetesVersion: verdict.Snapshot.Workspace.Engine(path).Catalog.Release().String(), Objects: report.Objects}
	if file := verdict.Snapshot.Workspace.ReleaseSetBy(path); file != "" {
		result.KubernetesVersionFrom = v.uriOf(verdict.Snapshot, file)
	}
	for release := schema.Newest; release >= schema.Oldest; release-- {
		result.KubernetesVersions = append(result.KubernetesVersions, release.String())
	}
	for _, kind := range report.Unchecked {
		result.Unchecked = append(result.Unchecked, kind.APIVersion+" "+kind.Kind)
	}
	slices.Sort(result.Unchecked)
	result.Unchecked = slices.Compact(result.Unchecked)
	return result, nil
}
