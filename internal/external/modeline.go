package external

import (
	"embed"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/download"
	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/conform"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/yaml"
)

//go:embed pages
var pages embed.FS

// Set holds the rule for a schema that cannot be loaded. It has no checks.
var Set = rules.Set{Rules: []*rules.Rule{conform.Unavailable}, Pages: pages}

// Marker is in the text of every file that has a modeline.
const Marker = "$schema"

// Modeline is a comment that names the schema of its document.
type Modeline struct {
	// Reference is the path, URL or "none", as written.
	Reference syntax.Span
}

// FindModeline returns the modeline of a part of a file, or nil. It stands
// among the comments that open the part. Those before a first "---" count too.
func FindModeline(source *syntax.Source, part yaml.Part) *Modeline {
	if found, _ := scanHeader(source, part.Start, part.End); found != nil {
		return found
	}
	if found, end := scanHeader(source, 0, part.Start); end == part.Start && !strings.HasPrefix(source.Text, "---") {
		return found
	}
	return nil
}

// scanHeader looks through comment lines, and returns where they end.
func scanHeader(source *syntax.Source, start, end int) (found *Modeline, at int) {
	at = start
	for line := range strings.Lines(source.Text[start:end]) {
		content := line
		if at == start {
			content = strings.TrimPrefix(content, "---")
		}
		if !strings.HasPrefix(content, "#") {
			content = strings.TrimLeft(content, " \t\r\n")
			if content != "" && content[0] != '#' {
				break
			}
		}
		if rest := cutModeline(content); rest != "" && found == nil {
			from := at + len(line) - len(rest)
			found = &Modeline{source.Span(from, from+strings.IndexAny(rest+" ", " \t\r\n"))}
		}
		at += len(line)
	}
	return found, at
}

// cutModeline returns a comment from its reference onward, or "".
func cutModeline(comment string) string {
	if !strings.Contains(comment, Marker) {
		return ""
	}
	comment = strings.TrimLeft(comment, "# \t")
	if options, ok := strings.CutPrefix(comment, "yaml-language-server"); ok {
		comment = strings.TrimLeft(options, ": \t")
	}
	rest, ok := strings.CutPrefix(comment, Marker)
	if !ok || !strings.HasPrefix(rest, "=") && !strings.HasPrefix(rest, ":") {
		return ""
	}
	return strings.TrimLeft(rest[1:], " \t\r\n")
}

// Off reports whether the modeline switches its document's checks off.
func (m *Modeline) Off() bool { return m != nil && m.Reference.Text() == "none" }

// CanFollow reports whether a modeline names a schema within reach. Offline, a
// URL is passed over in silence: many repositories have one in every file.
func (s *Store) CanFollow(m *Modeline) bool {
	return s != nil && m != nil && !m.Off() && (s.client != nil || !IsRemote(m.Reference.Text()))
}

// Check reports where a document departs from its modeline's schema, after
// its objects have been checked. It returns whether it had that schema.
func (s *Store) Check(p *rules.Pass, m *Modeline, root *syntax.Node, objects []*rules.Object) bool {
	compiled, err := s.follow(p, m.Reference.Text(), dialectFor(objects))
	if cause, isOfPath := errors.AsType[*fs.PathError](err); isOfPath {
		// The finding is on the path already, and the system call's name means nothing to the user.
		err = cause.Err
	}
	if err != nil {
		if !errors.Is(err, download.ErrPending) {
			p.ReportAt(conform.Unavailable, m.Reference.Location(), "this schema was not loaded, so nothing is checked against it: %s",
				strings.Join(strings.Fields(err.Error()), " "))
		}
		return false
	}
	value := root.Value()
	if len(objects) > 0 {
		dropNulls(value)
	}
	before := len(p.Findings())
	if len(objects) == 1 && objects[0].Root == root {
		p.Object = objects[0]
		defer func() { p.Object = nil }()
	}
	// The server goes by the kind's own schema, so this one gives only warnings, and only once the errors are fixed.
	if p.Object == nil || p.Object.Schema == nil {
		compiled.Check(p, root, value)
	} else if !slices.ContainsFunc(p.Findings(), (*rules.Finding).IsError) {
		compiled.Check(p, root, value)
		for _, finding := range p.Findings()[before:] {
			finding.As(max(finding.Severity, rules.Warning))
		}
	}
	return true
}

// dialectFor tells a custom resource from the settings of a tool, which have no name or no dotted group.
func dialectFor(objects []*rules.Object) dialect {
	if len(objects) == 0 {
		return standard
	}
	object := objects[0]
	group, _ := schema.SplitAPIVersion(object.APIVersion)
	if object.Schema == nil && strings.Contains(group, ".") && !object.Root.Get("metadata").Absent() {
		return customResource
	}
	return kubernetes
}

// schemaFiles caches the text of the workspace's schemas.
var schemaFiles files.Memo[string, input]

func (s *Store) follow(p *rules.Pass, reference string, d dialect) (*conform.Schema, error) {
	if !strings.Contains(reference, "://") {
		file, fragment, _ := strings.Cut(strings.ReplaceAll(reference, `\`, "/"), "#")
		if !path.IsAbs(file) && !hasDrive(file) {
			file = path.Join(path.Dir(p.Source.Path), file)
		}
		reference = fileURL(file)
		if fragment != "" {
			reference += "#" + fragment
		}
	}
	compiled, _, err := s.compile(reference, d, func(file string) (string, error) {
		loaded := schemaFiles.Get(p.Files, file, func(workspace files.Reader, file string) input {
			// On Windows, leading backslashes would name another machine, which a mere look contacts.
			text, err := workspace.Read(path.Clean(filepath.ToSlash(file)))
			return input{text, err}
		})
		return loaded.text, loaded.err
	})
	return compiled, err
}

// dropNulls removes the null fields of an object, as the server does before it validates.
func dropNulls(value any) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			dropNulls(item)
		}
	case map[string]any:
		for key, child := range value {
			if child == nil {
				delete(value, key)
			}
			dropNulls(child)
		}
	}
}
