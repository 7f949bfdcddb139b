package engine

import (
	"fmt"
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/yaml"
)

// ReadSchemas returns the kinds that a text of CRDs, or an OpenAPI document, defines.
func ReadSchemas(origin, text string) ([]*schema.Kind, error) {
	if len(text) > syntax.MaxFileSize {
		return nil, fmt.Errorf("it is larger than the limit of %d MiB", syntax.MaxFileSize>>20)
	}
	read := yaml.Parse(&syntax.Source{Path: origin, Text: text}, yaml.Options{})
	for _, problem := range read.Problems {
		if problem.Fault == syntax.Malformed || problem.Fault == syntax.LimitExceeded {
			return nil, fmt.Errorf("line %d: %s", 1+strings.Count(text[:problem.Span.Start], "\n"), problem.Message)
		}
	}
	if len(read.Roots) == 1 && (read.Roots[0].Entry("openapi") != nil || read.Roots[0].Entry("swagger") != nil) {
		return schema.ReadOpenAPI([]byte(text), origin)
	}
	var kinds []*schema.Kind
	for _, object := range rules.Manifests(rules.Manifest, read.Roots...) {
		if object.Kind == "CustomResourceDefinition" {
			kinds = append(kinds, schema.ReadCRD(object.Root, origin)...)
		}
	}
	return kinds, nil
}
