package assist

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/index"
	"pulumi-k8s-lsp/internal/load/pulumi"
	"pulumi-k8s-lsp/internal/syntax"
)

// Symbol is an object, or a part of one.
type Symbol struct {
	Name, Detail string
	// Kind is the value's kind; an object is a Mapping with IsObject set.
	Kind     syntax.Kind
	IsObject bool
	// Whole holds Heading, which is where to put the cursor.
	Whole, Heading syntax.Location
	Children       []Symbol
}

// maxOutlineDepth keeps the outline of a large CRD small.
const maxOutlineDepth = 8

// Outline returns the file's objects with their fields. It shows no values.
func (d Document) Outline() (symbols []Symbol) {
	for _, object := range d.parseUnlessProgram().objects {
		name, _ := object.Root.At("metadata", "name").Str()
		if resource, ok := object.Deployer.(*pulumi.Resource); ok && name == "" {
			name, _ = resource.Name.Str()
		}
		symbol := d.outlineOf(object.Root, 0)
		symbol.Name = strings.TrimSpace(cmp.Or(object.Kind, object.APIVersion) + " " + name)
		symbol.Detail, symbol.IsObject = namespaceOf(object), true
		if heading := object.Heading().Location(); d.covers(symbol.Whole, heading.Start) && d.covers(symbol.Whole, heading.End) {
			symbol.Heading = heading
		}
		if symbol.Whole.Path == d.Path && symbol.Name != "" {
			symbols = append(symbols, symbol)
		}
	}
	return symbols
}

// parseUnlessProgram reads the whole file, unless it is in a language with a server of its own.
func (d Document) parseUnlessProgram() *parsed {
	if d.IsProgram() {
		return &parsed{Document: d}
	}
	return d.parse(everywhere)
}

func (d Document) outlineOf(node *syntax.Node, depth int) Symbol {
	symbol := Symbol{Name: node.Key, Kind: node.Kind, Whole: extent(node), Heading: node.Heading().Location()}
	if symbol.Heading.Start < symbol.Whole.Start || symbol.Heading.End > symbol.Whole.End {
		symbol.Heading = symbol.Whole
	}
	if depth == maxOutlineDepth || node.IsAlias() {
		return symbol
	}
	for i, item := range node.Items {
		if item.Is(syntax.Merged) || node.Kind != syntax.Mapping && len(item.Items) == 0 {
			continue
		}
		child := d.outlineOf(item, depth+1)
		if node.Kind != syntax.Mapping {
			child.Name, _ = item.Get("name").Str()
		}
		if strings.TrimSpace(child.Name) == "" {
			child.Name = strconv.Itoa(i)
		}
		if d.covers(symbol.Whole, child.Whole.Start) && d.covers(symbol.Whole, child.Whole.End) {
			symbol.Children = append(symbol.Children, child)
		}
	}
	return symbol
}

// extent returns an entry from its key to the end of its value.
func extent(node *syntax.Node) syntax.Location {
	whole := node.Span.Location()
	if node.IsAlias() {
		whole = node.Extra.Alias.Location()
	}
	if key := node.KeySpan.Location(); key.Path != "" && !node.Is(syntax.Merged) {
		whole = syntax.Location{Path: key.Path, Start: key.Start, End: max(key.End, whole.End)}
	}
	return whole
}

// Folds returns the stretches of the file's objects that span lines, outermost first.
func (d Document) Folds() (folds []syntax.Location) {
	var visit func(*syntax.Node)
	visit = func(node *syntax.Node) {
		whole := extent(node)
		if whole.Path != d.Path || node.IsAlias() || !strings.Contains(d.Text[whole.Start:whole.End], "\n") {
			return
		}
		if last := len(folds) - 1; last < 0 || strings.Contains(d.Text[min(folds[last].Start, whole.Start):whole.Start], "\n") {
			folds = append(folds, whole)
		}
		for _, item := range node.Items {
			visit(item)
		}
	}
	for _, object := range d.parseUnlessProgram().objects {
		visit(object.Root)
	}
	return folds
}

// Selections returns ever wider ranges around offset, each holding the one before.
func (d Document) Selections(offset int) (ranges []syntax.Location) {
	if d.IsProgram() {
		return nil
	}
	at := d.parse(offset).at(offset)
	if at.object == nil {
		return nil
	}
	widen := func(next syntax.Location) {
		last := len(ranges) - 1
		if d.covers(next, offset) &&
			(last < 0 || next != ranges[last] && next.Start <= ranges[last].Start && ranges[last].End <= next.End) {
			ranges = append(ranges, next)
		}
	}
	widen(at.node.KeySpan.Location())
	for node := at.node; node != nil; node = node.Parent {
		widen(node.Span.Location())
		widen(extent(node))
	}
	return ranges
}

// maxFound bounds the answer to a search, which an editor repeats as the query grows.
const maxFound = 500

// Search returns the workspace's objects whose kind and name hold the query's letters in order.
func Search(known *engine.Knowledge, query string) (symbols []Symbol) {
	letters := strings.ToLower(strings.ReplaceAll(query, " ", ""))
	objects := known.Index.Search(func(object *index.Object) bool {
		rest := strings.ToLower(object.Kind + object.Name)
		for _, letter := range letters {
			var found bool
			if _, rest, found = strings.Cut(rest, string(letter)); !found {
				return false
			}
		}
		return object.Name != ""
	})
	slices.SortFunc(objects, func(a, b *index.Object) int {
		return cmp.Or(len(a.Name)-len(b.Name), strings.Compare(a.Name, b.Name), compareLocations(a.Locate(a.NameAt), b.Locate(b.NameAt)))
	})
	for _, object := range objects[:min(len(objects), maxFound)] {
		at := object.Locate(object.NameAt)
		symbols = append(symbols, Symbol{
			Name: object.Kind + " " + object.Name, Detail: object.Namespace, Kind: syntax.Mapping, IsObject: true, Whole: at, Heading: at,
		})
	}
	return symbols
}
