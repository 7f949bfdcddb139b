package install

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/load"
	"pulumi-k8s-lsp/internal/load/helm"
	"pulumi-k8s-lsp/internal/load/helm/gotemplate"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/operator"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/secrecy"
	"pulumi-k8s-lsp/internal/syntax"
)

// Fetcher gets charts from elsewhere.
type Fetcher interface {
	// Fetch returns the bytes of a chart's archive.
	Fetch(rules.RemoteChart) (string, error)
}

// Checker checks installs. It is safe for concurrent use.
type Checker struct {
	Files   files.Reader
	Catalog *schema.Catalog
	// Fetcher is nil when offline.
	Fetcher Fetcher
	// CheckTarget runs every rule on rendered objects.
	CheckTarget func(*load.Target) rules.Outcome
}

// Locate returns an install's chart, with no values yet, or why it is not available.
func Locate(workspace files.Reader, fetcher Fetcher, install *rules.Install) (chart helm.Install, err error) {
	switch {
	case install.Folder != "":
		chart.Chart = install.Folder
	case install.Remote.Unfetchable != "":
		return chart, errors.New(install.Remote.Unfetchable)
	case fetcher == nil:
		return chart, errors.New("downloads need --online")
	default:
		chart.Chart = install.Remote.Name
		if chart.Packed, err = fetcher.Fetch(install.Remote); err != nil {
			return chart, err
		}
	}
	if reason := chart.Unloadable(workspace); reason != "" {
		return chart, errors.New(reason)
	}
	return chart, nil
}

// Check renders an install. The outcome's findings all stand in the installer's own files.
func (c *Checker) Check(install *rules.Install) (rules.Outcome, []rules.Unread) {
	bare, err := Locate(c.Files, c.Fetcher, install)
	if err != nil {
		if operator.IsChart(install.Remote) && c.Fetcher == nil {
			return rules.Outcome{}, nil
		}
		return rules.Outcome{}, unread(install, "is not available: "+err.Error())
	}
	bare.IsDeployed, bare.SkipsSchema = true, install.SkipsSchema
	bare.Release, bare.Namespace = gotemplate.Random, cmp.Or(textOf(install.Namespace), gotemplate.Random)
	if name := textOf(install.Release); isReleaseName(name) {
		bare.Release = name
	}
	given := bare
	for _, layer := range install.Layers {
		given.Values = append(given.Values, detached(layer))
	}
	target := helm.RenderInstall(c.Files, c.Catalog, given)
	for _, layer := range given.Values {
		layer.Visit(func(n *syntax.Node) {
			if n.Is(syntax.Sensitive) {
				target.Sensitive = append(target.Sensitive, n)
			}
		})
	}
	outcome := c.CheckTarget(target)
	b := attribution{
		Checker: c, install: install, bare: bare, target: target, values: helm.Layered(given.Values), given: helm.FilesOf(given.Values),
	}
	outcome.Findings = b.installerFindings(outcome.Findings)
	outcome.Masked = slices.DeleteFunc(outcome.Masked, func(at syntax.Location) bool { return !slices.Contains(b.given, at.Path) })
	if len(target.Unread) > 0 {
		return outcome, unread(install, "is only partly available: "+target.Unread[0].Reason)
	}
	return outcome, nil
}

func unread(install *rules.Install, state string) []rules.Unread {
	chart := "a chart that it installs "
	if name := cmp.Or(install.Folder, install.Remote.Name); name != "" {
		name, _, _ = strings.Cut(name, "?")
		chart = "its chart " + syntax.Quote(path.Base(name)) + " "
	}
	return []rules.Unread{{Path: install.At.Location().Path, Reason: secrecy.Redact(chart + state)}}
}
