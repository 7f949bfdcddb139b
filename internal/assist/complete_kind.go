package assist

import (
	"cmp"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

// servedKinds returns the kinds that can be applied, with the best version of each first.
func (d Document) servedKinds() []*schema.Kind {
	kinds := slices.Concat(d.Engine.Catalog.Kinds(), d.Known.Definitions(d.Path))
	kinds = slices.DeleteFunc(kinds, func(kind *schema.Kind) bool { return !kind.Served })
	slices.SortStableFunc(kinds, func(a, b *schema.Kind) int {
		return cmp.Or(strings.Compare(a.Kind, b.Kind), strings.Compare(a.Group, b.Group),
			stabilityRank(a.Version)-stabilityRank(b.Version), strings.Compare(b.Version, a.Version))
	})
	return kinds
}

// stabilityRank is 0 for a stable version, 1 for beta and 2 for alpha.
func stabilityRank(version string) int {
	return 2*strings.Count(version, "alpha") + strings.Count(version, "beta")
}

// bestVersions keeps the first of each kind in a group.
func bestVersions(kinds []*schema.Kind) []*schema.Kind {
	return slices.CompactFunc(kinds, func(a, b *schema.Kind) bool { return a.Kind == b.Kind && a.Group == b.Group })
}

// headerKeys completes the top of a document whose kind is not known yet.
// Another tool's YAML gets nothing.
func (c *cursor) headerKeys(root *syntax.Node) (found []Completion) {
	fresh := len(root.Items) == 1
	if !fresh && root.Entry("apiVersion") == nil && root.Entry("kind") == nil || c.unit != nil && len(c.objects) == 0 && !fresh {
		return nil
	}
	for _, key := range []string{"apiVersion", "kind"} {
		if root.Entry(key) == nil {
			found = append(found, c.offerKey(key, "", ": "))
		}
	}
	if fresh && c.lead == "" && !c.hasColon() {
		for _, kind := range bestVersions(c.servedKinds()) {
			// A skeleton needs its schema, and there are too many pinned ones to decode for nothing.
			isWanted := !kind.Pinned || c.typed != "" && strings.HasPrefix(strings.ToLower(kind.Kind), strings.ToLower(c.typed))
			if isWanted && isWrittenByPeople(kind) && !c.isDeprecated(kind) {
				found = append(found, c.offerSkeleton(kind))
			}
		}
	}
	return found
}

func (c *cursor) apiVersions(root *syntax.Node) (found []Completion) {
	name, _ := root.Get("kind").Str()
	kinds := narrowed(c.servedKinds(), func(kind *schema.Kind) bool { return kind.Kind == name })
	if len(kinds) > 0 && kinds[0].Kind != name {
		slices.SortStableFunc(kinds, func(a, b *schema.Kind) int { return strings.Compare(a.Group, b.Group) })
	}
	for _, kind := range kinds {
		found = append(found, c.offer(KindCompletion, kind.APIVersion(), c.spell(kind.APIVersion())))
	}
	return found
}

func (c *cursor) kinds(root *syntax.Node) (found []Completion) {
	apiVersion := root.Entry("apiVersion")
	hasVersion := func(kind *schema.Kind) bool { return apiVersion.Equals(kind.APIVersion()) }
	for _, kind := range bestVersions(narrowed(c.servedKinds(), hasVersion)) {
		completion := c.offer(KindCompletion, kind.Kind, c.spell(kind.Kind))
		completion.Detail, completion.Deprecated = kind.APIVersion(), c.isDeprecated(kind)
		completion.Doc = func() Prose { return describeKind(kind) }
		if apiVersion != nil && apiVersion.Style == syntax.Implied && apiVersion.Span.Source == c.source {
			completion.Also = []syntax.Edit{{Location: c.inReal(apiVersion.Span.Location()), Text: " " + kind.APIVersion()}}
		}
		found = append(found, completion)
	}
	return found
}

func (d Document) isDeprecated(kind *schema.Kind) bool {
	return kind.Warning != "" || kind.Deprecated != 0 && kind.Deprecated <= d.Engine.Catalog.Release()
}

// narrowed keeps the kinds that pass a test, unless none does.
func narrowed(kinds []*schema.Kind, keep func(*schema.Kind) bool) []*schema.Kind {
	if !slices.ContainsFunc(kinds, keep) {
		return kinds
	}
	return slices.DeleteFunc(kinds, func(kind *schema.Kind) bool { return !keep(kind) })
}
