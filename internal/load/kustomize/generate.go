package kustomize

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/placeholder"
)

// generate makes a kustomization's ConfigMaps and Secrets.
func (b *builder) generate() {
	options := b.root.Get("generatorOptions")
	for _, entry := range b.items("configMapGenerator") {
		b.runGenerator("ConfigMap", entry, entry, options)
	}
	for _, entry := range b.items("secretGenerator") {
		b.runGenerator("Secret", entry, entry, options)
	}
	for _, chart := range b.items("helmCharts") {
		b.addChart(chart)
	}
	for _, chart := range b.items("helmChartInflationGenerator") {
		b.leaveOpen("it renders the chart " + syntax.Quote(textOf(chart.Get("chartName"))))
	}
	for _, plugin := range b.plugins("generators") {
		switch kind := builtinKind(plugin); kind {
		case "ConfigMapGenerator", "SecretGenerator":
			b.runGenerator(strings.TrimSuffix(kind, "Generator"), plugin, plugin.Get("metadata"), nil)
		default:
			b.leaveOpen("it runs the plugin " + syntax.Quote(textOf(plugin.Get("kind"))))
		}
	}
}

// runGenerator takes the name and namespace from naming. Shared holds the options of all generators, or is nil.
func (b *builder) runGenerator(kind string, entry, naming, shared *syntax.Node) {
	name := naming.Get("name")
	if !name.Filled() {
		b.open = true
		return
	}
	b.nextLayer()
	at := name.Mention()
	root, metadata := b.made(syntax.Mapping, "", "", at), b.made(syntax.Mapping, "metadata", "", at)
	root.Add(b.made(syntax.String, "apiVersion", "v1", at))
	root.Add(b.made(syntax.String, "kind", kind, at))
	root.Add(metadata)
	metadata.Add(b.copyOf(name))
	if namespace := naming.Get("namespace"); namespace.Filled() {
		metadata.Add(b.copyOf(namespace))
	}
	if written := entry.Get("type"); kind == "Secret" && written.Filled() {
		root.Add(b.copyOf(written))
	} else if kind == "Secret" {
		root.Add(b.made(syntax.String, "type", "Opaque", at))
	}
	b.addData(root, entry)

	r := newResource(root)
	r.includedAt, r.needsHash, r.edited = at, true, true
	for _, options := range [...]*syntax.Node{shared, entry.Get("options")} {
		r.needsHash = r.needsHash && !options.Get("disableNameSuffixHash").True()
		if options.Get("immutable").True() {
			put(root, b.made(syntax.Bool, "immutable", "true", at))
		}
		for _, key := range [...]string{"labels", "annotations"} {
			if pairs := options.Get(key); len(pairs.Entries()) > 0 {
				b.putPairs(b.mappingAt(metadata, key, at), pairs)
			}
		}
	}
	b.absorb(r, name, entry.Get("behavior"))
}

// mappingAt returns a mapping's entry, which it makes if there is none.
func (b *builder) mappingAt(parent *syntax.Node, key string, at syntax.Span) *syntax.Node {
	if entry := parent.Entry(key); entry != nil && entry.Kind == syntax.Mapping {
		return entry
	}
	entry := b.made(syntax.Mapping, key, "", at)
	put(parent, entry)
	return entry
}

// addData fills a generated object. Its values stand on the generator's entries, so that no finding shows a file of secrets.
func (b *builder) addData(root, entry *syntax.Node) {
	isSecret := root.Get("kind").Equals("Secret")
	keys := map[string]*syntax.Node{}
	add := func(source *syntax.Node, key, text string, known bool) *syntax.Node {
		at := keyIn(source, key).KeySpan
		if first := keys[key]; first != nil {
			b.fail(buildFailure, at, "this generator has the key %s twice, so kustomize stops", syntax.Quote(key)).see(keyIn(first, key).KeySpan, "the first")
			return nil
		}
		keys[key] = source
		holder, value := "data", b.made(syntax.String, key, text, at)
		if isSecret || !utf8.ValidString(text) {
			value.Text = wrappedBase64(text)
			if isSecret {
				value.Mark(syntax.Sensitive)
			} else {
				holder = "binaryData"
			}
		}
		if !known || isSecret && (placeholder.In(text) || syntax.IsEncrypted(text)) {
			value.Kind = syntax.Unknown
		}
		b.mappingAt(root, holder, root.Span).Add(value)
		return value
	}
	for _, file := range envFiles(entry) {
		text, known := b.dataAt(file, textOf(file))
		if !known || strings.Contains(text, "ENC[") {
			b.mappingAt(root, "data", root.Span).Mark(syntax.Open)
			continue
		}
		for line := range strings.Lines(text) {
			line = strings.TrimLeftFunc(strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r"), unicode.IsSpace)
			if key, value, _ := strings.Cut(line, "="); key != "" && line[0] != '#' {
				add(file, key, value, true)
			}
		}
	}
	for _, literal := range entry.Get("literals").Elements() {
		if key, value, found := strings.Cut(literal.Text, "="); found && key != "" {
			add(literal, key, unquoted(value), true)
		}
	}
	for _, file := range entry.Get("files").Elements() {
		key, name := splitFileSource(file.Text)
		text, known := b.dataAt(file, name)
		if value := add(file, key, text, known); value != nil {
			value.Extend().File = path.Join(b.folder, name)
		}
	}
	if isSecret {
		b.mappingAt(root, "data", root.Span)
	}
}

// wrappedBase64 breaks lines as kustomize does, since they go into the hash.
func wrappedBase64(text string) string {
	const width = 70
	encoded := base64.StdEncoding.AppendEncode(nil, []byte(text))
	if len(encoded) < width {
		return string(encoded)
	}
	return string(bytes.Join(slices.Collect(slices.Chunk(encoded, width)), []byte("\n"))) + "\n"
}

// splitFileSource reads "key=path", or a path whose last name is the key.
func splitFileSource(text string) (key, name string) {
	if key, name, found := strings.Cut(text, "="); found {
		return key, name
	}
	return path.Base(text), text
}

func unquoted(text string) string {
	if len(text) >= 2 && text[0] == text[len(text)-1] && (text[0] == '"' || text[0] == '\'') {
		return text[1 : len(text)-1]
	}
	return text
}

// dataAt returns the text of a generator's file. One that cannot be read hides no object.
func (b *builder) dataAt(node *syntax.Node, name string) (text string, known bool) {
	wasOpen := b.open
	found := b.find(node, name)
	b.open = wasOpen
	if found.kind == directory {
		b.fail(buildFailure, node.Mention(), "%s is a folder, but a generator takes files one by one", syntax.Quote(name))
	}
	if found.kind != regularFile {
		return "", false
	}
	text, err := b.workspace.Read(found.path)
	return text, err == nil
}

// absorb adds a generated object, or merges it into the one that it names, as its behavior says.
func (b *builder) absorb(r *resource, name, behavior *syntax.Node) {
	wanted := r.id.effective()
	var matches []int
	for i, other := range b.resources {
		if other.hadID(func(i id) bool { return i.name == wanted.name && i.effective() == wanted }) {
			matches = append(matches, i)
		}
	}
	changesAnother := behavior.Equals("merge") || behavior.Equals("replace")
	switch {
	case len(matches) == 0 && changesAnother && !b.open:
		b.fail(buildFailure, name.Mention(), "there is no %s to %s, so kustomize stops", r.id, behavior.Text).
			suggest(name, b.namesOf(func(i id) bool { return i.kind == r.id.kind }))
	case len(matches) == 0:
		if changesAnother {
			r.root.OpenAll()
			b.mappingAt(r.root, "data", r.root.Span).Mark(syntax.Open)
		}
		b.addAll([]*resource{r}, func(*resource) syntax.Span { return name.Mention() })
	case len(matches) > 1:
		b.fail(buildFailure, name.Mention(), "%d objects are or were the %s, so kustomize cannot tell which is meant", len(matches), r.id)
	case !changesAnother:
		b.fail(buildFailure, name.Mention(), "%s is in this build already, so kustomize stops; add `behavior: merge` or `behavior: replace`", r.id).
			see(b.resources[matches[0]].nameNode().Mention(), "the first")
	default:
		b.link(name, b.resources[matches[0]])
		b.resources[matches[0]].takeOver(r, behavior.Equals("merge"))
		b.byID = nil
	}
}

// takeOver gives an object the contents of a generated one. It keeps its name, labels and annotations, and its data if that is merged.
func (r *resource) takeOver(generated *resource, merges bool) {
	former, root := r.edit(), generated.root
	keep := func(from, to *syntax.Node, key string) {
		kept := from.Entry(key)
		if len(kept.Entries()) == 0 && !kept.Is(syntax.Open) {
			return
		}
		for _, entry := range to.Entry(key).Entries() {
			put(kept, entry)
		}
		if to.Entry(key).Is(syntax.Open) {
			kept.Mark(syntax.Open)
		}
		put(to, kept)
	}
	metadata := root.Get("metadata")
	dropEntries(metadata, func(key string) bool { return key == "namespace" })
	for _, key := range [...]string{"name", "namespace"} {
		if entry := former.Get("metadata").Entry(key); entry != nil {
			put(metadata, entry)
		}
	}
	keep(former.Get("metadata"), metadata, "labels")
	keep(former.Get("metadata"), metadata, "annotations")
	if merges {
		keep(former, root, "data")
		keep(former, root, "binaryData")
	}
	r.root, r.needsHash = root, r.needsHash && generated.needsHash
}

// addHashes ends the name of each generated object with a hash of its contents.
func (b *builder) addHashes() {
	for _, r := range b.resources {
		if r.needsHash && r.nameNode().Scalar() {
			r.rememberID()
			r.edit()
			b.rewrite(r.nameNode(), r.id.name+"-"+hashOf(r.root, r.id.kind), nil)
			b.changed(r)
		}
	}
}

// hashOf must give exactly kustomize's hash, since it becomes part of the name.
func hashOf(root *syntax.Node, kind string) string {
	pairs := func(key string) map[string]string {
		all := map[string]string{}
		for _, entry := range root.Get(key).Entries() {
			all[entry.Key] = entry.Text
		}
		return all
	}
	// Kustomize means to hash the name too, but never finds it.
	hashed := map[string]any{"kind": kind, "name": "", "data": ""}
	extra := "binaryData"
	if kind == "Secret" {
		hashed["type"], extra = textOf(root.Get("type")), "stringData"
	}
	for _, key := range [...]string{"data", extra} {
		if root.Get(key).Present() {
			hashed[key] = pairs(key)
		}
	}
	encoded, _ := json.Marshal(hashed) // strings cannot fail
	sum := sha256.Sum256(encoded)
	return withoutVowels.Replace(hex.EncodeToString(sum[:5]))
}

var withoutVowels = strings.NewReplacer("0", "g", "1", "h", "3", "k", "a", "m", "e", "t")
