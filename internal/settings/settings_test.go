package settings_test

import (
	"testing"

	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/markertest"
	"pulumi-k8s-lsp/internal/settings"
	"pulumi-k8s-lsp/internal/syntax"
)

func TestFixtures(t *testing.T) { markertest.Run(t, "testdata") }

func TestPatterns(t *testing.T) {
	for _, c := range []struct {
		patterns, path string
		want           bool
	}{
		{`vendor`, "a/vendor/b/c.yaml", true},
		{`vendor/`, "vendor/c.yaml", true},
		{`vendor`, "vendors/c.yaml", false},
		{`/vendor`, "a/vendor/c.yaml", false},
		{`./vendor`, "vendor/c.yaml", true},
		{`a/b`, "x/a/b/c.yaml", false},
		{`a/**`, "a/b/c.yaml", true},
		{`a/*.yaml`, "a/b/c.yaml", false},
		{`"*.gen.{yaml,json}"`, "a/b.gen.json", true},
		{`a, "!a/keep.yaml"`, "a/keep.yaml", false},
		{`a, "!a/keep.yaml"`, "a/other.yaml", true},
		{`"*.yaml"`, settings.Name, false},
	} {
		// The folder's own name is no pattern.
		const folder = "/vendor/[x]/"
		parsed := settings.Parse(&syntax.Source{Path: folder + settings.Name, Text: "exclude: [" + c.patterns + "]"}, engine.Registry(), files.Reader{})
		if got := parsed.File.For(folder + c.path).Excluded; got != c.want || len(parsed.Mistakes) > 0 {
			t.Errorf("%s on %s: got %t, %d mistakes", c.patterns, c.path, got, len(parsed.Mistakes))
		}
	}
}
