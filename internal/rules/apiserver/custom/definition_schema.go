package custom

import (
	"math"
	"slices"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

// definition checks the schema of one version of a CRD.
type definition struct {
	*rules.Pass
	top *syntax.Node
	// keywords is the type of a schema's own keys.
	keywords *schema.Type
	// cost sums the estimates of the rules, of which costliest has the highest.
	cost, highest uint64
	costliest     *syntax.Node
	lookup        syntax.Lookup
}

// place is what a schema inherits from those above it.
type place struct {
	// inMetadata is within the apiVersion, kind or metadata of an object; inRootMetadata, of the resource itself.
	inMetadata, inRootMetadata bool
	// inMap is below additionalProperties, where the server does not check defaults.
	inMap bool
	// untyped is below a keyword with several forms, which the walk does not enter.
	untyped bool
	// unkeyedList is the list, if any, that keeps old and new values from being paired.
	unkeyedList *syntax.Node
	// count is how many values one object can have here; unbounded if no limit is set.
	count uint64
}

const unbounded = math.MaxUint64

// checkSchema checks the schema of a version, and returns whether it knows of no mistake.
func checkSchema(p *rules.Pass, top *syntax.Node) bool {
	d := definition{Pass: p, top: top, keywords: p.Catalog.Type("apiextensions/v1.JSONSchemaProps")}
	sound := top != nil && d.check(top, place{count: 1})
	d.checkTotalCost()
	return sound
}

// check returns whether it knows of no mistake at or below s. Only then do its default and rules mean anything.
func (d *definition) check(s *syntax.Node, at place) (sound bool) {
	if s.Kind == syntax.Null {
		d.ReportKey(invalidSchema, s, "%s needs a schema with a type", d.Name(s))
	}
	if !s.Present() || s.Kind != syntax.Mapping {
		return !s.Is(syntax.Invalid) && !s.Present()
	}
	before := len(d.Findings())
	d.checkKeywords(s, at)
	if len(d.Findings()) == before {
		d.checkType(s)
	}
	d.checkObject(s, at)
	d.checkList(s)
	d.checkBranches(s, at)
	sound = len(d.Findings()) == before

	isObject := s == d.top || s.Get("x-kubernetes-embedded-resource").True()
	for _, property := range s.Get("properties").Entries() {
		inner := at
		if isObject && (property.Key == "metadata" || property.Key == "kind" || property.Key == "apiVersion") {
			inner.inMetadata, inner.inRootMetadata = true, at.inRootMetadata || s == d.top
		}
		if s.Get("additionalProperties").Present() {
			inner.count = times(at.count, s.Get("maxProperties"))
		}
		sound = d.check(property, inner) && sound
	}
	if values := s.Get("additionalProperties"); values.Present() && values.Kind == syntax.Mapping {
		inner := at
		inner.inMap, inner.untyped, inner.count = true, true, times(at.count, s.Get("maxProperties"))
		sound = d.check(values, inner) && sound
	}
	if items := s.Get("items"); items.Present() && items.Kind == syntax.Mapping {
		inner := at
		inner.untyped, inner.count = true, times(at.count, s.Get("maxItems"))
		if listType := s.Get("x-kubernetes-list-type"); at.unkeyedList == nil && listType.Known() && !listType.Equals("map") {
			inner.unkeyedList = s
		}
		sound = d.check(items, inner) && sound
	}
	return sound && d.checkRules(s, at) && d.checkDefault(s, at)
}

// times multiplies a count by a schema's limit. An unknown limit may be as low as one.
func times(count uint64, limit *syntax.Node) uint64 {
	factor, ok := limit.Int()
	switch {
	case count == unbounded || limit.Absent():
		return unbounded
	case !ok:
		return count
	}
	return min(saturatingProduct(count, uint64(max(factor, 0))), unbounded-1)
}

// checkType checks that a schema has a type, and that its extensions agree with it.
func (d *definition) checkType(s *syntax.Node) {
	kind := s.Get("type")
	intOrString, preserve := s.Get("x-kubernetes-int-or-string"), s.Get("x-kubernetes-preserve-unknown-fields")
	embedded := s.Get("x-kubernetes-embedded-resource")
	switch {
	case intOrString.True() && preserve.True():
		d.forbid(preserve, "with x-kubernetes-int-or-string")
	case intOrString.True() && embedded.True():
		d.forbid(embedded, "with x-kubernetes-int-or-string")
	case embedded.True():
		d.needType(s, "object", "for x-kubernetes-embedded-resource")
	case s == d.top && (kind.Filled() || preserve.NotTrue() && intOrString.NotTrue()):
		d.needType(s, "object", "at the root")
	case kind.Empty() && intOrString.NotTrue() && preserve.NotTrue():
		d.Missing(s, "type", `%s needs "type", or x-kubernetes-preserve-unknown-fields: true to allow any value`, d.Name(s))
	case s.Get("x-kubernetes-map-type").Present():
		d.needType(s, "object", "for x-kubernetes-map-type")
	}
	if mapType := s.Get("x-kubernetes-map-type"); mapType.Present() {
		d.oneOf(mapType, "atomic", "granular")
	}
}

// oneOf is expect.OneOf for a field where "" is a value like any other.
func (d *definition) oneOf(n *syntax.Node, values ...string) {
	if text, ok := n.Str(); ok && !slices.Contains(values, text) {
		d.NotOneOf(n, values)
	}
}

func (d *definition) needType(s *syntax.Node, want, why string) {
	kind := s.Get("type")
	if text, ok := kind.Str(); ok && text != want {
		d.Report(invalidSchema, kind, "type must be %s %s, but is %s", want, why, kind.Show())
	} else if s.Present() && kind.Absent() {
		d.Missing(s, "type", "%s needs type: %s %s", d.Name(s), want, why)
	}
}

func (d *definition) checkObject(s *syntax.Node, at place) {
	properties, values, embedded := s.Get("properties"), s.Get("additionalProperties"), s.Get("x-kubernetes-embedded-resource")
	switch {
	case !values.Present():
	case s == d.top:
		d.forbid(values, "at the root")
	case embedded.True():
		d.forbid(values, "with x-kubernetes-embedded-resource")
	case properties.Filled() && values.False():
		d.forbid(values, "with properties; the server refuses unknown fields without it")
	case properties.Filled() && !values.True():
		d.forbid(values, "with properties; an object has either named fields or keys of the user's choice")
	}
	switch {
	case !embedded.True():
	case at.inMetadata:
		d.forbid(embedded, "inside metadata")
	case properties.Empty() && s.Get("x-kubernetes-preserve-unknown-fields").NotTrue():
		d.ReportKey(invalidSchema, embedded, "an embedded resource needs properties, or x-kubernetes-preserve-unknown-fields: true")
	}
	if s != d.top && !embedded.True() {
		return
	}
	d.needType(properties.Get("apiVersion"), "string", "for apiVersion")
	d.needType(properties.Get("kind"), "string", "for kind")
	d.needType(properties.Get("metadata"), "object", "for metadata")
	if s == d.top {
		d.checkRoot(s)
	}
}

func (d *definition) checkRoot(s *syntax.Node) {
	if s.Get("nullable").True() {
		d.forbid(s.Get("nullable"), "at the root")
	}
	metadata := s.At("properties", "metadata")
	for _, entry := range metadata.Entries() {
		isSet := isUsed(entry) || entry.Present() && (entry.Key == "not" || entry.Key == "required")
		if isSet && (entry.Key != "items" || !entry.Scalar()) && d.keywords.Field(entry.Key) != nil &&
			!slices.Contains([]string{"type", "properties", "default", "example", "externalDocs"}, entry.Key) {
			d.forbid(entry, "on a resource's own metadata, where a schema may only limit name and generateName")
		}
	}
	for _, property := range metadata.Get("properties").Entries() {
		if property.Key != "name" && property.Key != "generateName" && property.Present() {
			d.forbid(property, "in a resource's own metadata, where a schema may only limit name and generateName")
		}
	}
}

// isUsed reports whether a keyword certainly differs from its absence.
func isUsed(entry *syntax.Node) bool { return entry.Filled() && !entry.False() }

// checkRootBesideStatus refuses the root keywords that could not be split between spec and status.
func checkRootBesideStatus(p *rules.Pass, top *syntax.Node) {
	for _, key := range []string{
		"allOf", "anyOf", "oneOf", "not", "enum", "default", "minProperties", "maxProperties",
		"x-kubernetes-embedded-resource", "x-kubernetes-int-or-string", "x-kubernetes-map-type",
	} {
		if entry := top.Get(key); entry.Present() && (!entry.False() || key == "default") && (key != "enum" || entry.Filled()) {
			(&definition{Pass: p}).forbid(entry, "at the root of a schema that has a status subresource")
		}
	}
}
