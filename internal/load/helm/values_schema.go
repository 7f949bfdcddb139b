package helm

import (
	"encoding/json"
	"errors"
	"io/fs"
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/load/helm/gotemplate"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/conform"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/placeholder"
)

// compiled is a values.schema.json, or why it cannot be used. Both are nil for a chart that has none.
type compiled struct {
	schema *conform.Schema
	err    error
	// malformedAt is where a chart's own schema stops being JSON, if it does.
	malformedAt syntax.Location
}

var (
	schemasByFile   files.Memo[string, compiled]
	archivedSchemas files.Memo[string, compiled]
)

func (c *chart) schema(workspace files.Reader) compiled {
	if text, found := c.archived[schemaFile]; found {
		return archivedSchemas.Get(workspace, text, func(_ files.Reader, text string) compiled {
			return compile("/"+schemaFile, func(file string) (string, error) {
				if file != "/"+schemaFile {
					return "", fs.ErrNotExist
				}
				return text, nil
			})
		})
	}
	if _, found := files.Find(workspace, c.folder, schemaFile); !found {
		return compiled{}
	}
	return schemasByFile.Get(workspace, path.Join(c.folder, schemaFile), compileFile)
}

func compileFile(workspace files.Reader, file string) compiled {
	if text, err := workspace.Read(file); err == nil && len(text) <= syntax.MaxFileSize {
		if malformed, found := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(text), new(json.RawMessage))); found {
			start := max(int(malformed.Offset)-1, 0)
			_, size := utf8.DecodeRuneInString(text[start:])
			return compiled{err: malformed, malformedAt: syntax.Location{Path: file, Start: start, End: start + size}}
		}
	}
	return compile(file, workspace.Read)
}

func compile(file string, read func(file string) (string, error)) (loaded compiled) {
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(file, "/")}
	// In Helm's default draft a format asserts nothing, but the library holds that only for a schema that names its draft.
	formats := map[string]func(any) bool{}
	if text, _ := read(file); !strings.Contains(text, `"$schema"`) {
		for name := range jsonschema.Formats {
			formats[name] = func(any) bool { return true }
		}
	}
	loaded.schema, loaded.err = conform.Compile(address.String(), conform.Options{
		Draft: jsonschema.Draft2020, Formats: formats,
		Load: func(reference string) (string, error) {
			address, err := url.Parse(reference)
			if err != nil || address.Scheme != "file" {
				return "", errors.New("it refers to a schema outside the workspace")
			}
			if !strings.HasPrefix(file, "/") {
				address.Path = strings.TrimPrefix(address.Path, "/")
			}
			return read(path.Clean(address.Path))
		},
	})
	if loaded.err != nil {
		loaded.schema = nil
	}
	return loaded
}

// check reports what does not conform, in whichever files the values are written.
func (c compiled) check(p *rules.Pass, values *syntax.Node) {
	if c.schema != nil {
		c.schema.Check(p, values, values.Value())
	}
	if c.err == nil {
		return
	}
	if c.malformedAt.Path != "" {
		p.ReportAt(rules.SyntaxError, c.malformedAt, "Helm refuses a schema that is not JSON: %v", c.err)
		return
	}
	cause := c.err
	for errors.Unwrap(cause) != nil {
		cause = errors.Unwrap(cause)
	}
	p.ReportSpan(conform.Unavailable, values, values.Heading(), "%s was not loaded, so nothing is checked against it: %s",
		schemaFile, strings.Join(strings.Fields(cause.Error()), " "))
}

// checkGivenValues checks an install's values against the schemas. A fault of the defaults alone is not the install's.
func (r *release) checkGivenValues(p *rules.Pass) {
	values := Layered(r.Values)
	if len(values.Items) == 0 || r.SkipsSchema {
		return
	}
	values.Span, values.Key = values.Items[0].KeySpan, "the chart"
	placeholder.Forget(values)
	values.Visit(func(n *syntax.Node) {
		if gotemplate.HoldsUnknown(n.Text) {
			n.Forget()
		}
	})
	mergeDefaults(values, r.root.defaults)
	before := len(p.Findings())
	checkValues(p, r.root, values)
	added := slices.Clone(p.Findings()[before:])
	p.Withdraw(func(finding *rules.Finding) bool {
		return !r.IsDeployed && slices.Contains(added, finding) && !slices.Contains(r.given, finding.Location.Path)
	})
}
