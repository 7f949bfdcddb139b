package server

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/cluster"
	"pulumi-k8s-lsp/internal/pulled"
	"pulumi-k8s-lsp/internal/report"
	"pulumi-k8s-lsp/internal/settings"
)

// outcome is the result of a command that asks a cluster, for the editor to show.
type outcome struct {
	Message string `json:"message"`
	// Complete is false if some requests to the cluster failed.
	Complete bool `json:"complete"`
}

// readCluster reads the settings that choose a cluster. They open no connection by themselves.
func readCluster(given map[string]json.RawMessage) (options cluster.Options, err error) {
	// Standard input is the editor's connection.
	options.Unattended = true
	err = errors.Join(readSetting(given, "kubeconfig", &options.Kubeconfig, "a path"),
		readSetting(given, "context", &options.Context, "a name"))
	options.Kubeconfig = expandHome(options.Kubeconfig)
	// A relative path could find a kubeconfig in an untrusted workspace, and that can name a program to run.
	if options.Kubeconfig != "" && !filepath.IsAbs(options.Kubeconfig) {
		err = errors.Join(err, errors.New("the setting kubeconfig must be an absolute path"))
	}
	return options, err
}

// connect does not fall back on the default cluster if the settings meant another.
func (v *view) connect(ctx context.Context) (*cluster.Client, error) {
	v.mu.Lock()
	options, err := v.settings.cluster, v.settings.badCluster
	v.mu.Unlock()
	if err != nil {
		return nil, err
	}
	return cluster.Connect(ctx, options)
}

func (v *view) checkCluster(ctx context.Context, _ commandArguments) (any, error) {
	if v.document == nil {
		return nil, refusal(errors.New("open a file with Kubernetes objects first"))
	}
	client, err := v.connect(ctx)
	if err != nil {
		return nil, refusal(err)
	}
	advice, err := v.session.Consult(ctx, v.document.Path, client.Advise)
	if err != nil {
		return nil, refusal(err)
	}
	lines, findings := report.AdviceLines(advice), 0
	for _, answer := range advice.Answers {
		findings += len(answer.Findings)
	}
	lines[0] = fmt.Sprintf("Findings: %d. %s", findings, lines[0])
	for _, failure := range advice.Failures {
		lines = append(lines, failure.Error())
	}
	return outcome{withoutLinks(strings.Join(lines, "\n")), len(advice.Failures) == 0}, nil
}

// pullSchemas replaces the pulled folder that is in use, or makes one at the top of the workspace folder.
func (v *view) pullSchemas(ctx context.Context, _ commandArguments) (any, error) {
	if err := v.session.AwaitIndex(ctx); err != nil {
		return nil, err
	}
	file := orZero(v.document).Path
	v.mu.Lock()
	folders := v.folders
	v.mu.Unlock()
	if len(folders) == 0 {
		return nil, refusal(errors.New("open a folder to pull the schemas into"))
	}
	holdsFile := func(f folder) bool { return strings.HasPrefix(file, f.identity+"/") }
	top := folders[max(slices.IndexFunc(folders, holdsFile), 0)].identity
	if file == "" {
		file = path.Join(top, settings.Name)
	}
	target, advice := v.session.Snapshot().Workspace.PulledFolder(file), ""
	if target == "" {
		target = path.Join(top, pulled.DefaultFolder)
		advice = fmt.Sprintf("\nTo use them, list %s under \"schemas\" in %s.", pulled.DefaultFolder, settings.Name)
	}
	client, err := v.connect(ctx)
	if err != nil {
		return nil, refusal(err)
	}
	lines, err := client.Pull(ctx, filepath.FromSlash(target))
	if err != nil {
		return nil, refusal(err)
	}
	v.session.Reload()
	return outcome{withoutLinks(strings.Join(lines, "\n") + advice), true}, nil
}
