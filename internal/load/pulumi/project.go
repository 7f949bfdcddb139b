package pulumi

import (
	"iter"
	"path"
	"strings"
	"sync"

	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/rules/operator"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/yaml"
)

// project is what the files around a program say about it. They are read when first needed.
type project struct {
	files files.Reader
	// folder is the program's own.
	folder string
	// settings returns the project file and its stacks.
	settings func() *settings
	// packages is set if a Program object names any.
	packages bool
}

// settings are a project's files, parsed. They are shared, so nothing may change them.
type settings struct {
	// document is nil if there is no project file.
	document *syntax.Node
	stacks   []*syntax.Node
	// secure has each key that a stack sets, without the project's name, and whether any stack encrypts it.
	secure map[string]bool
	// environment is set if a stack takes more settings from Pulumi ESC.
	environment bool
}

var projectFiles = operator.ProjectFiles

var (
	settingsByFolder files.Memo[string, *settings]
	kindsByCatalog   files.Memo[*schema.Catalog, []*schema.Kind]
	tokensByCatalog  files.Memo[*schema.Catalog, []string]
)

func newProject(reader files.Reader, file string) *project {
	p := &project{files: reader, folder: path.Dir(file)}
	p.settings = sync.OnceValue(func() *settings {
		return settingsByFolder.Get(reader, p.folder, func(reader files.Reader, folder string) *settings {
			return (&project{files: reader, folder: folder}).readSettings()
		})
	})
	return p
}

// maxAncestors bounds the search upward, should a reader know no root.
const maxAncestors = 32

// ancestors yields a folder and those above it, as far as the workspace goes.
func ancestors(reader files.Reader, folder string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for range maxAncestors {
			if !files.CanList(reader, folder) || !yield(folder) || path.Dir(folder) == folder {
				return
			}
			folder = path.Dir(folder)
		}
	}
}

// read returns the text of a file, or "".
func (p *project) read(file string) string { return readIfFile(p.files, file) }

func readIfFile(workspace files.Reader, file string) string {
	if !files.IsFile(workspace, file) {
		return ""
	}
	text, _ := workspace.Read(file)
	return text
}

func (p *project) parse(file string) *syntax.Node {
	return parseSettings(&syntax.Source{Path: file, Text: p.read(file)})
}

func parseSettings(source *syntax.Source) *syntax.Node {
	result := yaml.Parse(source, yaml.Options{Resolve: yaml.ResolveCore})
	if len(result.Roots) == 0 {
		return &syntax.Node{Kind: syntax.Mapping}
	}
	return result.Roots[0]
}

func (p *project) readSettings() *settings {
	s := &settings{secure: map[string]bool{}}
	for folder := range ancestors(p.files, p.folder) {
		if file := ProjectIn(p.files, folder); file != "" {
			s.document = p.parse(file)
			inner, _ := s.document.Get("stackConfigDir").Str()
			p.readStacks(s, path.Join(folder, inner))
			return s
		}
	}
	return s
}

func (p *project) readStacks(s *settings, folder string) {
	name, _ := s.document.Get("name").Str()
	entries, _ := p.files.List(folder)
	for _, entry := range entries {
		extension := path.Ext(entry.Name)
		stack, named := strings.CutPrefix(strings.TrimSuffix(entry.Name, extension), "Pulumi.")
		if !named || strings.HasSuffix(stack, ".deploy") || extension != ".yaml" && extension != ".yml" && extension != ".json" {
			continue
		}
		document := p.parse(path.Join(folder, entry.Name))
		s.stacks = append(s.stacks, document)
		// A file that cannot be read may hold anything.
		s.environment = s.environment || !document.Get("environment").Absent() || !document.Get("config").Complete()
		for _, setting := range document.Get("config").Entries() {
			key := strings.TrimPrefix(setting.Key, name+":")
			s.secure[key] = s.secure[key] || isEncrypted(setting)
		}
	}
}

func isEncrypted(value *syntax.Node) bool {
	return len(value.Entries()) == 1 && value.Entry("secure") != nil
}

// state is a setting that may be unknown, or differ between stacks.
type state uint8

const (
	unsure state = iota
	unset
	off
	on
)

func stateOf(value *syntax.Node) state {
	switch {
	case value.Absent():
		return unset
	case value.True() || value.Equals("true"):
		return on
	case value.False() || value.Equals("false"):
		return off
	}
	return unsure
}

// setting returns the state that a key, such as kubernetes:enableServerSideApply, has in every stack.
func (p *project) setting(key string) state {
	s := p.settings()
	shared := s.document.At("config", key)
	if shared.Entry("value") != nil {
		shared = shared.Entry("value")
	}
	all := stateOf(shared)
	for i, stack := range s.stacks {
		own := stateOf(stack.At("config", key))
		if own == unset && stack.Get("environment").Absent() {
			own = stateOf(shared)
		} else if own == unset {
			own = unsure
		}
		if i > 0 && own != all {
			return unsure
		}
		all = own
	}
	return all
}

func (p *project) hasPackages() bool {
	return p.packages || !p.settings().document.Get("packages").Empty()
}

func (p *project) kinds(catalog *schema.Catalog) []*schema.Kind {
	return kindsByCatalog.Get(p.files, catalog, func(_ files.Reader, catalog *schema.Catalog) []*schema.Kind { return catalog.Kinds() })
}

func (p *project) tokens(catalog *schema.Catalog) []string {
	return tokensByCatalog.Get(p.files, catalog, func(_ files.Reader, catalog *schema.Catalog) []string { return Tokens(catalog) })
}
