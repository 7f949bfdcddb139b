package helm

import (
	"encoding/base64"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/load/helm/gotemplate"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

// chartObject returns .Chart.
func chartObject(in *instance, isRoot bool) gotemplate.Value {
	data := map[string]any{"IsRoot": isRoot, "Deprecated": in.metadata.Get("deprecated").True()}
	// This tree has the fields under the names that templates use, so that they keep their origins.
	written := &syntax.Node{Kind: syntax.Mapping}
	for _, field := range strings.Fields("Name Version AppVersion APIVersion Description Home Icon KubeVersion Type Condition Tags") {
		data[field] = ""
		if entry := rules.EntryInAnyCase(in.metadata, field); entry.Scalar() {
			data[field] = entry.Text
			written.Add(&syntax.Node{Kind: syntax.String, Key: field, Text: entry.Text, Span: entry.Span, KeySpan: entry.KeySpan, Style: entry.Style})
		}
	}
	data["Name"] = in.alias
	for _, field := range [...]string{"Keywords", "Sources"} {
		list := []any{}
		for _, item := range in.metadata.Get(strings.ToLower(field)).Elements() {
			list = append(list, item.Text)
		}
		data[field] = list
	}
	annotations := map[string]string{}
	for _, entry := range in.metadata.Get("annotations").Entries() {
		annotations[entry.Key] = entry.Text
	}
	data["Annotations"] = annotations
	data["Maintainers"] = records(in.metadata.Get("maintainers").Elements(), "Name", "Email", "URL")
	data["Dependencies"] = records(in.requirements, "Name", "Version", "Repository", "Condition", "Alias")
	return gotemplate.Value{Data: data, Nodes: []*syntax.Node{written}}
}

func records(items []*syntax.Node, fields ...string) []any {
	all := []any{}
	for _, item := range items {
		record := map[string]any{}
		for _, field := range fields {
			record[field] = textOf(item.Get(strings.ToLower(field)))
		}
		all = append(all, record)
	}
	return all
}

// capabilities is .Capabilities.
type capabilities struct {
	catalog *schema.Catalog
	further []string
	// mayServeMore means that the cluster has CRDs which are not in the workspace.
	mayServeMore bool
}

func (c capabilities) Member(name string, _ []any) (any, bool) {
	switch name {
	case "KubeVersion":
		return kubeVersion(c.catalog.Release()), true
	case "APIVersions":
		return apiVersions(c), true
	case "HelmVersion":
		return helmVersion{}, true
	}
	return nil, false
}

// String is matched by charts that look for the version of Helm in it.
func (c capabilities) String() string {
	return "&{" + kubeVersion(c.catalog.Release()).String() + " [] " + helmVersion{}.String() + "}"
}

type kubeVersion schema.Release

func (v kubeVersion) String() string { return "v" + schema.Release(v).String() + ".0" }

func (v kubeVersion) Member(name string, _ []any) (any, bool) {
	switch name {
	case "Version", "GitVersion", "String":
		return v.String(), true
	case "Major":
		return "1", true
	case "Minor":
		return strconv.Itoa(int(v)), true
	}
	return nil, false
}

// helmVersion is the version of Helm whose behaviour this package reproduces.
type helmVersion struct{}

func (helmVersion) String() string { return "{v4.2.0 0 clean go1.26}" }

func (helmVersion) Member(name string, _ []any) (any, bool) {
	if name == "Version" {
		return "v4.2.0", true
	}
	return gotemplate.Random, name == "GitCommit" || name == "GitTreeState" || name == "GoVersion"
}

// apiVersions are those that the release serves, each also with its kinds, as a cluster tells them to Helm.
type apiVersions capabilities

var servedByRelease sync.Map

// ServedVersions returns .Capabilities.APIVersions for a release, sorted.
func ServedVersions(release schema.Release) []string {
	if known, found := servedByRelease.Load(release); found {
		return known.([]string)
	}
	var served []string
	for _, kind := range schema.Bundled(release).Kinds() {
		if kind.Served && !kind.Custom && !strings.Contains(kind.Version, "alpha") && !strings.Contains(kind.Version, "beta") {
			served = append(served, kind.APIVersion(), kind.APIVersion()+"/"+kind.Kind)
		}
	}
	slices.Sort(served)
	served = slices.Compact(served)
	servedByRelease.Store(release, served)
	return served
}

func (v apiVersions) All() any { return slices.Concat(ServedVersions(v.catalog.Release()), v.further) }

func (v apiVersions) Member(name string, arguments []any) (any, bool) {
	wanted, isText := onlyText(arguments)
	_, served := slices.BinarySearch(ServedVersions(v.catalog.Release()), wanted)
	served = served || slices.Contains(v.further, wanted)
	if group, _, _ := strings.Cut(wanted, "/"); !served && v.mayServeMore && strings.Contains(group, ".") && !v.catalog.IsBuiltInGroup(group) {
		// A chart asks for a popular kind in order to make one, which its user has switched on. It asks for OpenShift's to tell the platform.
		apiVersion, kind := path.Split(wanted)
		if v.catalog.Kind(path.Clean(apiVersion), kind) != nil && !strings.HasSuffix(group, ".openshift.io") {
			return true, name == "Has"
		}
		return gotemplate.Opaque, name == "Has"
	}
	return served, name == "Has" && isText
}

func onlyText(arguments []any) (string, bool) {
	if len(arguments) != 1 {
		return "", false
	}
	text, isText := arguments[0].(string)
	return text, isText
}

// chartFiles is .Files. It reads a file only when that is asked for.
type chartFiles struct {
	// These are functions so that printing the object does not print the workspace.
	names func() []string
	read  func(name string) string
}

func filesOf(workspace files.Reader, c *chart) *chartFiles {
	return &chartFiles{func() []string { return c.others }, func(name string) string {
		if c.archived != nil {
			return c.archived[name]
		}
		if slices.Contains(c.linked, name) {
			return gotemplate.Opaque
		}
		text, _ := workspace.Read(path.Join(c.folder, name))
		return text
	}}
}

func (f *chartFiles) All() any { return f.matching("**") }

func (f *chartFiles) matching(pattern string) fileSet {
	matches, found, size := globMatcher(pattern), fileSet{}, 0
	for _, name := range f.names() {
		if matches(name) && size < maxUnpacked {
			found[name] = []byte(f.read(name))
			size += len(found[name])
		}
	}
	return found
}

func (f *chartFiles) Member(name string, arguments []any) (any, bool) {
	wanted, _ := onlyText(arguments)
	switch {
	case name == "Glob":
		return f.matching(wanted), len(arguments) == 1
	case len(arguments) == 0:
		return f.matching("**").Member(name, nil)
	case !slices.Contains(f.names(), wanted):
		return fileSet{}.Member(name, arguments)
	case name == "Get":
		return f.read(wanted), true
	}
	return fileSet{wanted: []byte(f.read(wanted))}.Member(name, arguments)
}

// fileSet is what .Files.Glob gives.
type fileSet map[string][]byte

// Size lets the evaluator count it against its limits.
func (s fileSet) Size() (size int) {
	for _, content := range s {
		size += len(content)
	}
	return size
}

func (s fileSet) Member(name string, arguments []any) (any, bool) {
	wanted, isText := onlyText(arguments)
	switch name {
	case "Get":
		return string(s[wanted]), isText
	case "GetBytes":
		return append([]byte{}, s[wanted]...), isText
	case "Lines":
		if len(s[wanted]) == 0 {
			return []string{}, isText
		}
		return strings.Split(strings.TrimSuffix(string(s[wanted]), "\n"), "\n"), isText
	case "Glob":
		matching, matches := maps.Clone(s), globMatcher(wanted)
		maps.DeleteFunc(matching, func(name string, _ []byte) bool { return !matches(name) })
		return matching, isText
	case "AsConfig", "AsSecrets":
		entries := map[string]any{}
		for _, file := range slices.Sorted(maps.Keys(s)) {
			if entries[path.Base(file)] = string(s[file]); name == "AsSecrets" {
				entries[path.Base(file)] = base64.StdEncoding.EncodeToString(s[file])
			}
		}
		return gotemplate.Encode(entries), true
	}
	return nil, false
}

// globMatcher reads a pattern as Helm does: "**" matches across folders even within a name, as in "**.yaml".
func globMatcher(pattern string) func(name string) bool {
	var expression strings.Builder
	braces := 0
	for i := 0; i < len(pattern); i++ {
		switch c := pattern[i]; {
		case strings.HasPrefix(pattern[i:], "**"):
			expression.WriteString(".*")
			i++
		case c == '*':
			expression.WriteString("[^/]*")
		case c == '?':
			expression.WriteString("[^/]")
		case c == '{':
			expression.WriteString("(?:")
			braces++
		case c == '}' && braces > 0:
			expression.WriteString(")")
			braces--
		case c == ',' && braces > 0:
			expression.WriteString("|")
		case c == '[' && strings.Contains(pattern[i:], "]"):
			class, _, _ := strings.Cut(pattern[i:], "]")
			expression.WriteString(strings.Replace(class, "[!", "[^", 1) + "]")
			i += len(class)
		default:
			expression.WriteString(regexp.QuoteMeta(pattern[i : i+1]))
		}
	}
	compiled, err := regexp.Compile("^(?:" + expression.String() + ")$")
	// Helm takes every file for a pattern that it cannot read.
	return func(name string) bool { return err != nil || compiled.MatchString(name) }
}
