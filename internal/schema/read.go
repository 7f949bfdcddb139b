package schema

import (
	"fmt"
	"strings"

	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/yaml"
)

// Read returns the kinds that a text of CRDs, or an OpenAPI document, defines.
func Read(origin, text string) ([]*Kind, error) {
	if len(text) > syntax.MaxFileSize {
		return nil, fmt.Errorf("it is larger than the limit of %d MiB", syntax.MaxFileSize>>20)
	}
	arena := yaml.NewArena()
	defer arena.Release()
	read := yaml.Parse(&syntax.Source{Path: origin, Text: text}, yaml.Options{Arena: arena})
	for _, problem := range read.Problems {
		if problem.Fault == syntax.Malformed || problem.Fault == syntax.LimitExceeded {
			return nil, fmt.Errorf("line %d: %s", 1+strings.Count(text[:problem.Span.Start], "\n"), problem.Message)
		}
	}
	if len(read.Roots) == 1 && (read.Roots[0].Entry("openapi") != nil || read.Roots[0].Entry("swagger") != nil) {
		return ReadOpenAPI([]byte(text), origin)
	}
	return readCRDs(read.Roots, "", origin), nil
}

// readCRDs looks inside lists too, whose items may leave out the kind that the list implies.
func readCRDs(objects []*syntax.Node, impliedKind, origin string) (kinds []*Kind) {
	for _, object := range objects {
		kind, named := object.Get("kind").Str()
		if !named {
			kind = impliedKind
		}
		if itemKind, isList := strings.CutSuffix(kind, "List"); isList {
			kinds = append(kinds, readCRDs(object.Get("items").Elements(), itemKind, origin)...)
		} else if kind == "CustomResourceDefinition" {
			kinds = append(kinds, ReadCRD(object, origin)...)
		}
	}
	return kinds
}
