package analysis_test

import (
	"context"
	"errors"
	"io/fs"
	"testing"
	"testing/fstest"

	"pulumi-k8s-lsp/analysis"
)

const program = `import * as k8s from "@pulumi/kubernetes";
import { metadata } from "./shared";
new k8s.core.v1.ConfigMap("a", { metadata });
`

var project = fstest.MapFS{
	"a.ts": {Data: []byte(program)}, "b.ts": {Data: []byte(program)},
	"shared.ts": {Data: []byte(`export const metadata = { nmae: "a" };`)},
}

func TestAnImportedMistakeIsReportedOnce(t *testing.T) {
	report, err := analysis.Check(t.Context(), project, []string{"a.ts", "b.ts"}, analysis.Options{})
	if err != nil || report.Objects != 2 || len(report.Findings) != 1 || report.Findings[0].Span.Path != "shared.ts" {
		t.Errorf("got %+v, %v", report, err)
	}
}

func TestFailuresKeepTheirCause(t *testing.T) {
	if _, err := analysis.Check(t.Context(), project, []string{"absent.yaml"}, analysis.Options{}); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file gives %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := analysis.Check(ctx, project, []string{"a.ts"}, analysis.Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled check gives %v", err)
	}
}
