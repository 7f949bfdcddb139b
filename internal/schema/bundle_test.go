package schema

import (
	"slices"
	"strings"
	"sync"
	"testing"
)

func TestBundleIsSmallAndSorted(t *testing.T) {
	if size := len(kindTable) + len(typeTable) + len(descriptionTable); size > 3<<20 {
		t.Errorf("the bundle has %d bytes, more than 3 MiB", size)
	}
	for _, table := range []string{typeTable, descriptionTable} {
		if !slices.IsSorted(slices.Collect(strings.Lines(table))) || !strings.HasSuffix(table, "\n") || strings.Contains(table, "\r") {
			t.Error("a table is not sorted lines that end in a line feed, which the search needs")
		}
	}
}

func TestRows(t *testing.T) {
	const table = "# header\na\t1\nab\t2\nab\t3\nc\t4\n"
	for key, want := range map[string][]string{"a": {"1"}, "ab": {"2", "3"}, "c": {"4"}, "": nil, "b": nil, "d": nil, "ab\t2": nil} {
		if got := slices.Collect(rows(table, key)); !slices.Equal(got, want) {
			t.Errorf("rows of %q are %q, want %q", key, got, want)
		}
	}
}

func TestEveryReleaseDecodesWhole(t *testing.T) {
	for release := Oldest; release <= Newest; release++ {
		catalog, seen := Bundled(release), map[*Type]bool{}
		var visit func(where string, typ *Type)
		visit = func(where string, typ *Type) {
			if typ == nil {
				t.Fatalf("%s: %s has no type", release, where)
			}
			if seen[typ] {
				return
			}
			seen[typ] = true
			if typ.Shape == List || typ.Shape == Map {
				visit(where, typ.Elem)
			}
			for i, field := range typ.Fields {
				if i > 0 && typ.Fields[i-1].Name >= field.Name {
					t.Errorf("%s: %s.%s is out of order", release, typ.Name, field.Name)
				}
				if field.Doc != nil && field.Doc() == "" {
					t.Errorf("%s: %s.%s has lost its description", release, typ.Name, field.Name)
				}
				visit(typ.Name+"."+field.Name, field.Type)
			}
		}
		served := 0
		for _, kind := range catalog.Kinds() {
			root := kind.Type()
			if !catalog.IsBuiltInGroup(kind.Group) || root == nil && !kind.Served {
				continue
			}
			visit(kind.Kind, root)
			if root.Field("apiVersion") == nil || root.Field("kind") == nil || root.Child("metadata") != catalog.Type("meta/v1.ObjectMeta") {
				t.Errorf("%s: %s %s is not a whole object", release, kind.APIVersion(), kind.Kind)
			}
			if kind.Served {
				served++
			}
		}
		if served < 50 {
			t.Errorf("%s serves only %d kinds", release, served)
		}
	}
}

func TestKindsFollowTheRelease(t *testing.T) {
	type facts struct {
		served, typed                   bool
		introduced, deprecated, removed Release
		replacement                     string
	}
	for _, test := range []struct {
		release          Release
		apiVersion, kind string
		want             facts
	}{
		{29, "apps/v1", "Deployment", facts{true, true, 9, 0, 0, ""}},
		{38, "apiextensions.k8s.io/v1", "CustomResourceDefinition", facts{true, true, 16, 0, 0, ""}},
		{34, "v1", "Endpoints", facts{true, true, 0, 33, 0, ""}},
		{34, "extensions/v1beta1", "Ingress", facts{false, true, 1, 14, 22, "networking.k8s.io/v1"}},
		{34, "policy/v1beta1", "PodSecurityPolicy", facts{false, false, 10, 21, 25, ""}},
		{31, "flowcontrol.apiserver.k8s.io/v1beta3", "FlowSchema", facts{true, true, 26, 29, 32, "flowcontrol.apiserver.k8s.io/v1"}},
		{32, "flowcontrol.apiserver.k8s.io/v1beta3", "FlowSchema", facts{false, true, 26, 29, 32, "flowcontrol.apiserver.k8s.io/v1"}},
		{33, "resource.k8s.io/v1", "ResourceClaim", facts{false, false, 34, 0, 0, ""}},
		{33, "resource.k8s.io/v1beta1", "ResourceClaim", facts{false, true, 32, 35, 38, ""}},
		{34, "resource.k8s.io/v1beta1", "ResourceClaim", facts{false, true, 32, 35, 38, "resource.k8s.io/v1"}},
	} {
		k := Bundled(test.release).Kind(test.apiVersion, test.kind)
		if got := (facts{k.Served, k.Type() != nil, k.Introduced, k.Deprecated, k.Removed, k.Replacement}); got != test.want {
			t.Errorf("%s: %s %s is %+v, want %+v", test.release, test.apiVersion, test.kind, got, test.want)
		}
	}
	for _, kind := range []string{"PodList", "Status", "PodLogOptions"} {
		if Bundled(34).Kind("v1", kind) != nil {
			t.Errorf("%s is not a resource, but is a kind", kind)
		}
	}
}

func TestFieldsFollowTheRelease(t *testing.T) {
	field := func(release Release, typeName, name string) *Field {
		return Bundled(release).Type(typeName).Field(name)
	}
	if field(31, "core/v1.PodSpec", "resources") != nil {
		t.Error("1.31 has pod-level resources")
	}
	for release, want := range map[Release]string{33: "PodLevelResources", 34: ""} {
		if got := field(release, "core/v1.PodSpec", "resources").Gate; got != want {
			t.Errorf("%s: the gate of pod-level resources is %q, want %q", release, got, want)
		}
	}
	if !field(34, "core/v1.PodSpec", "serviceAccount").Deprecated || field(34, "core/v1.PodSpec", "serviceAccountName").Deprecated {
		t.Error("serviceAccount alone should be deprecated")
	}
	if got := field(34, "core/v1.ContainerPort", "protocol"); got.Default != `"TCP"` || !slices.Equal(got.Type.Enum, []string{"SCTP", "TCP", "UDP"}) {
		t.Errorf("protocol is %+v of %+v", got, got.Type)
	}
	if field(34, "core/v1.ContainerPort", "name").Type.Enum != nil {
		t.Error("an enum has leaked into the shared string type")
	}

	if first, last, ok := FieldReleases("core/v1.PodSpec", "resources"); first != 32 || last != Newest || !ok {
		t.Errorf("pod-level resources are in %s to %s (%t)", first, last, ok)
	}
	if first, last, ok := FieldReleases("core/v1.PodResourceClaim", "source"); first != Oldest || last != 30 || !ok {
		t.Errorf("a claim's source is in %s to %s (%t)", first, last, ok)
	}
	if _, _, ok := FieldReleases("core/v1.PodSpec", "replicas"); ok {
		t.Error("some release has replicas in a pod")
	}
}

func TestSuppliedKindsBeatTheBundle(t *testing.T) {
	bundled := Bundled(34)
	pod, widget := &Kind{Version: "v1", Kind: "Pod"}, &Kind{Group: "example.com", Version: "v1", Kind: "Widget"}
	catalog := bundled.With([]*Kind{pod}).With([]*Kind{widget})
	if catalog.Kind("v1", "Pod") != pod || catalog.Kind("example.com/v1", "Widget") != widget || len(catalog.Kinds()) != len(bundled.Kinds())+1 {
		t.Error("the supplied kinds are not in the catalog, once each")
	}
	if !catalog.Supplied("v1", "Pod") || catalog.Supplied("v1", "Service") || catalog.IsBuiltInGroup("example.com") {
		t.Error("supplied and bundled kinds are confused")
	}
	if bundled.Kind("v1", "Pod") == pod {
		t.Error("With changed the catalog that it extends")
	}
	if allocations := testing.AllocsPerRun(10, func() { catalog.Kind("apps/v1", "Deployment").Type() }); allocations != 0 {
		t.Errorf("a look-up allocates %v times", allocations)
	}
}

func TestConcurrentDecodingSharesTypes(t *testing.T) {
	catalog := newBundledCatalog(34)
	kinds := []string{"Deployment", "DaemonSet", "StatefulSet", "ReplicaSet"}
	templates := make([]*Type, len(kinds))
	var group sync.WaitGroup
	for i, kind := range kinds {
		group.Go(func() { templates[i] = catalog.Kind("apps/v1", kind).Type().Child("spec").Child("template") })
	}
	group.Wait()
	if len(slices.Compact(templates)) != 1 || templates[0] != catalog.Type("core/v1.PodTemplateSpec") {
		t.Error("the workloads do not share one pod template type")
	}
}

// BenchmarkFirstDeployment is all that a run over one Deployment spends on schemas.
func BenchmarkFirstDeployment(b *testing.B) {
	for b.Loop() {
		newBundledCatalog(34).Kind("apps/v1", "Deployment").Type()
	}
}
