package analysis_test

import (
	"context"
	"fmt"
	"testing/fstest"

	"pulumi-k8s-lsp/analysis"
)

func ExampleCheck() {
	text := "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: web}\ndata: {port: 8080}\n"
	fsys := fstest.MapFS{"app/config.yaml": {Data: []byte(text)}}

	report, err := analysis.Check(context.Background(), fsys, []string{"app/config.yaml"}, analysis.Options{})
	if err != nil {
		panic(err)
	}
	for _, finding := range report.Findings {
		fmt.Println(finding.Span.Path, finding.Rule, text[finding.Span.Start:finding.Span.End], finding.Fixes[0].Edits[0].Text)
	}
	// Output: app/config.yaml wrong-type 8080 "8080"
}
