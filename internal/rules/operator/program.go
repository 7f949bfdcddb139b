package operator

import (
	"maps"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/index"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/interpolation"
)

// program is the names that a Program declares, and what each refers to.
type program struct {
	pass *rules.Pass
	// declared holds each name's first entry; open means that there may be more.
	declared map[string]*syntax.Node
	open     bool
	uses     map[*syntax.Node][]*syntax.Node
	// stacks are those that use the Program, looked up for the first undeclared name.
	stacks         []index.Mention
	askedForStacks bool
}

// declaringSections share one scope.
var declaringSections = [...]string{"configuration", "resources", "variables"}

func checkProgram(p *rules.Pass, root *syntax.Node) {
	body := root.Get("program")
	g := &program{pass: p, declared: map[string]*syntax.Node{}, uses: map[*syntax.Node][]*syntax.Node{}}
	for _, section := range declaringSections {
		g.open = g.open || !body.Get(section).Complete()
		for _, entry := range body.Get(section).Entries() {
			g.declare(entry)
		}
	}
	for _, entry := range body.Get("configuration").Entries() {
		checkConfigType(p, entry)
	}
	for _, resource := range body.Get("resources").Entries() {
		checkResource(p, resource)
	}
	for _, section := range append(declaringSections[:], "outputs") {
		for _, entry := range body.Get(section).Entries() {
			g.follow(entry, entry)
		}
	}
	g.checkCycles(slices.Concat(body.Get("resources").Entries(), body.Get("variables").Entries()))
}

func (g *program) declare(entry *syntax.Node) {
	switch first := g.declared[entry.Key]; {
	case entry.Kind == syntax.Choice && first != nil, entry.Absent() && first != nil:
	case entry.Key == "pulumi":
		g.pass.ReportKey(programNameConflict, entry, "\"pulumi\" is a built-in name, so the run fails; rename this")
	case first.Present():
		g.pass.ReportKey(programNameConflict, entry, "%s is already declared under %s, so the run fails; rename one",
			syntax.Quote(entry.Key), first.Container().Name()).
			SeeAt(first.Heading().Location(), "first declared here")
	default:
		g.declared[entry.Key] = entry
	}
}

func checkConfigType(p *rules.Pass, entry *syntax.Node) {
	typ, fallback := entry.Get("type"), entry.Get("default")
	if entry.Present() && isUnset(typ) && fallback.Absent() {
		p.ReportKey(programConfigType, entry, "configuration %s needs a type or a default, or the run fails", syntax.Quote(entry.Key)).
			Suggest("Add type: String", graft(entry, fields("type", "String")))
	}
	if name, _ := typ.Str(); name != "" && contradicts(fallback, name) {
		report(p, programConfigType, fallback, "the default of %s is not of type %s, so the run fails",
			syntax.Quote(entry.Key), typ.Show()).
			See(typ, "the type is declared here")
	}
}

// contradicts reports whether a value is certainly not of a configuration type.
func contradicts(value *syntax.Node, typ string) bool {
	computed := func(n *syntax.Node) bool { return strings.HasPrefix(n.Key, "fn::") }
	if !value.Present() || strings.Contains(value.Text, "${") || slices.ContainsFunc(value.Entries(), computed) {
		return false
	}
	switch typ {
	case "String":
		return value.Kind != syntax.String
	case "Number":
		return value.Kind != syntax.Int && value.Kind != syntax.Float
	case "List<String>", "List<Number>":
		return value.Kind != syntax.List || slices.ContainsFunc(value.Items, func(item *syntax.Node) bool {
			return contradicts(item, typ[len("List<"):len(typ)-1])
		})
	}
	return false
}

func checkResource(p *rules.Pass, resource *syntax.Node) {
	typ := resource.Get("type")
	if token, known := typ.Str(); known {
		if colons := strings.Count(token, ":"); colons < 1 || colons > 2 {
			report(p, programTypeToken, typ, "type %s is not package:Type or package:module:Type, so the run fails", typ.Show())
		}
	}
	if get, properties := resource.Get("get"), resource.Get("properties"); get.Present() && properties.Filled() {
		p.ReportKey(programGetAndProperties, resource,
			"resource %s has both get, to read one that exists, and properties, to create one, so the run fails; keep one",
			syntax.Quote(resource.Key)).
			See(get, "get is here").See(properties, "properties is here")
	}
}

// follow resolves the references at and below a node of an entry.
func (g *program) follow(entry, node *syntax.Node) {
	if node.Kind == syntax.Choice {
		entry = nil // references under conditions may exclude each other, and so prove no cycle
	}
	for _, item := range node.Items {
		g.follow(entry, item)
	}
	text, _ := node.Str()
	if !strings.Contains(text, "${") {
		return
	}
	parts, _ := interpolation.Parse(text)
	locator := interpolation.NewLocator(node)
	for _, part := range parts {
		if part.Path == nil {
			continue
		}
		if name := part.Path[0].Key; g.declared[name] != nil {
			g.uses[entry] = append(g.uses[entry], g.declared[name])
		} else if name != "pulumi" && !g.open && !strings.Contains(name, ":") && !g.mayBeConfig(name) {
			g.reportUnknown(node, locator.Span(part.Start, part.End), name)
		}
	}
}

// mayBeConfig reports whether a Stack that uses the Program may supply the name.
func (g *program) mayBeConfig(name string) bool {
	x, metadata := g.pass.Index(), g.pass.Object.Root.Get("metadata")
	own, known := metadata.Get("name").Str()
	if x == nil || !known {
		return true
	}
	if !g.askedForStacks {
		namespace, _ := metadata.Get("namespace").Str()
		g.stacks, g.askedForStacks = x.Mentions(index.Program, namespace, own, g.pass.Source.Path), true
	}
	return g.declared[own+":"+name] != nil || slices.ContainsFunc(g.stacks, func(m index.Mention) bool { return maySet(m.From, own, name) })
}

func (g *program) reportUnknown(node *syntax.Node, at syntax.Span, name string) {
	nearest := ""
	if len(g.declared) <= maxCompared {
		nearest = rules.Nearest(name, slices.Sorted(maps.Keys(g.declared)))
	}
	finding := g.pass.ReportSpan(programReferenceUnknown, node, at,
		"%s is not a resource, variable or configuration of this Program, so the run fails; %s",
		syntax.Quote(name), didYouMean(nearest, "for a literal ${, write $${"))
	if rest, exact := strings.CutPrefix(at.Text(), "${"+name); exact {
		if nearest != "" && !strings.ContainsAny(nearest, "\"'\\.[}: #\n") {
			finding.Suggest("Change to "+nearest, []syntax.Edit{at.Replace("${" + nearest + rest)})
		}
		finding.Suggest("Escape it as $${", []syntax.Edit{at.Replace("$" + at.Text())})
	}
}

// checkCycles reports each member of each strongly connected component, found by Tarjan's algorithm.
func (g *program) checkCycles(entries []*syntax.Node) {
	order, component := map[*syntax.Node]int{}, map[*syntax.Node]*syntax.Node{}
	var pending []*syntax.Node
	var visit func(entry *syntax.Node) int
	visit = func(entry *syntax.Node) int {
		order[entry] = len(order) + 1
		lowest, depth := order[entry], len(pending)
		pending = append(pending, entry)
		for _, used := range g.uses[entry] {
			if order[used] == 0 {
				lowest = min(lowest, visit(used))
			} else if component[used] == nil {
				lowest = min(lowest, order[used])
			}
		}
		if lowest == order[entry] {
			for _, member := range pending[depth:] {
				component[member] = entry
			}
			pending = pending[:depth]
		}
		return lowest
	}
	for _, entry := range entries {
		if order[entry] == 0 {
			visit(entry)
		}
		at := slices.IndexFunc(g.uses[entry], func(used *syntax.Node) bool { return component[used] == component[entry] })
		if at < 0 {
			continue
		}
		if next := g.uses[entry][at]; next == entry {
			g.pass.ReportKey(programCycle, entry, "%s refers to itself, so the run fails", syntax.Quote(entry.Key))
		} else {
			g.pass.ReportKey(programCycle, entry, "%s refers to %s, which leads back to it, so the run fails; break the cycle",
				syntax.Quote(entry.Key), syntax.Quote(next.Key)).
				SeeAt(next.Heading().Location(), "%s is declared here", syntax.Quote(next.Key))
		}
	}
}
