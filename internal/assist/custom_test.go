package assist_test

import (
	"slices"
	"strings"
	"testing"

	"pulumi-k8s-lsp/internal/assist"
)

const customTargets = `{apiVersion: v1, kind: Service, metadata: {name: store, labels: {app: store}}, spec: {ports: [{name: metrics, port: 80}]}}
---
{apiVersion: cert-manager.io/v1, kind: ClusterIssuer, metadata: {name: house}, spec: {}}
---
{apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {name: front}, spec: {listeners: [{name: secure}]}}
---
{apiVersion: networking.istio.io/v1, kind: DestinationRule, metadata: {name: tracks}, spec: {host: store, subsets: [{name: stable}]}}
`

func TestCustomReferencesCompleteNavigateAndRename(t *testing.T) {
	for name, text := range map[string]string{
		"metrics": "apiVersion: monitoring.coreos.com/v1\nkind: ServiceMonitor\nspec:\n  selector: {matchLabels: {app: store}}\n  endpoints:\n    - port: ¦\n",
		"house":   "apiVersion: cert-manager.io/v1\nkind: Certificate\nspec:\n  issuerRef:\n    kind: ClusterIssuer\n    name: ¦\n",
		"secure":  "apiVersion: gateway.networking.k8s.io/v1\nkind: HTTPRoute\nspec:\n  parentRefs:\n    - name: front\n      sectionName: ¦\n",
		"stable":  "apiVersion: networking.istio.io/v1\nkind: VirtualService\nspec:\n  http:\n    - route:\n        - destination:\n            host: store\n            subset: ¦\n",
	} {
		b := newBench(t, 34, map[string]string{"targets.yaml": customTargets})
		d, offset, _ := b.open(t, "user.yaml", text)
		if !slices.ContainsFunc(d.Complete(offset), func(offer assist.Completion) bool { return offer.Label == name }) {
			t.Errorf("%s is not offered", name)
		}
		d, offset, _ = b.open(t, "user.yaml", strings.Replace(text, "¦", "¦"+name, 1))
		if found := d.Definitions(offset); len(found) != 1 || found[0].Start != strings.Index(customTargets, name) {
			t.Errorf("%s is defined at %v", name, found)
		}
		if edits, err := d.Rename(offset, "other"); err != nil || len(edits) != 2 {
			t.Errorf("renaming %s gives %v, %v", name, edits, err)
		}
	}
}

func TestAPinnedKindHasASkeletonAndDescriptions(t *testing.T) {
	b := newBench(t, 34, nil)
	d, offset, _ := b.open(t, "a.yaml", "HelmRel¦")
	if !slices.ContainsFunc(d.Complete(offset), func(offer assist.Completion) bool { return strings.Contains(offer.Plain, "kind: HelmRelease") }) {
		t.Error("HelmRelease has no skeleton")
	}
	d, offset, _ = b.open(t, "a.yaml", "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nspec:\n  int¦erval: 1m\n")
	if hover := d.HoverAt(offset); hover == nil || !strings.Contains(hover.Plain, "reconcile") || !strings.Contains(hover.Plain, "Flux helm-controller") {
		t.Errorf("the hover is %+v", hover)
	}
}
