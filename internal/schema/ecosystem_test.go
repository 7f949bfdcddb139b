package schema_test

import (
	"testing"

	"pulumi-k8s-lsp/internal/schema"
)

func TestEveryPinnedKindDecodes(t *testing.T) {
	count := 0
	for _, kind := range schema.Bundled(schema.Newest).Kinds() {
		if !kind.Pinned {
			continue
		}
		if count++; kind.Type().Field("metadata") == nil || kind.Plural == "" || kind.Origin == "" {
			t.Errorf("%s %s is incomplete", kind.APIVersion(), kind.Kind)
		}
	}
	if count < 250 {
		t.Errorf("only %d kinds are pinned", count)
	}
}

func TestASuppliedCRDHidesThePinnedVersions(t *testing.T) {
	own := &schema.Kind{Group: "cert-manager.io", Version: "v2", Kind: "Issuer", Versions: []string{"v2"}}
	catalog := schema.Bundled(schema.Newest).With([]*schema.Kind{own})
	if catalog.Kind("cert-manager.io/v1", "Issuer") != nil || catalog.Kind("cert-manager.io/v1", "Certificate") == nil {
		t.Error("the supplied CRD should hide its own kind, and no other")
	}
}
