package schema_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/testenv"
)

var servers = flag.String("servers", "1.29.4,1.34.3", "the API servers to ask; 1.30.3, 1.31.4, 1.32.3 and 1.33.4 exist too")

func TestBundleAgreesWithRealServers(t *testing.T) {
	for _, version := range strings.Split(*servers, ",") {
		t.Run(version, func(t *testing.T) {
			release, err := schema.ParseRelease(version)
			if err != nil {
				t.Fatal(err)
			}
			catalog, server := schema.Bundled(release), connect(t, testenv.APIServer(t, version))
			t.Run("kinds", func(t *testing.T) { testServedKinds(t, catalog, server) })
			t.Run("gates", func(t *testing.T) { testGatesAreOff(t, catalog, server) })
			t.Run("drops", func(t *testing.T) { testGatedFieldsAreDropped(t, catalog, server) })
			t.Run("demands", func(t *testing.T) { testDemandsAreEnforced(t, catalog, server) })
		})
	}
}

func testServedKinds(t *testing.T, catalog *schema.Catalog, server apiServer) {
	var groups struct {
		Groups []struct {
			Versions []struct{ GroupVersion string }
		}
	}
	server.get(t, "/apis", &groups)
	apiVersions := []string{"v1"}
	for _, group := range groups.Groups {
		for _, version := range group.Versions {
			apiVersions = append(apiVersions, version.GroupVersion)
		}
	}
	served := map[*schema.Kind]bool{catalog.Kind("policy/v1", "Eviction"): true} // As pods/eviction.
	for _, apiVersion := range apiVersions {
		var list struct {
			Resources []struct {
				Name, Kind string
				Namespaced bool
			}
		}
		server.get(t, apiPath(apiVersion), &list)
		for _, resource := range list.Resources {
			if strings.Contains(resource.Name, "/") {
				continue
			}
			kind := catalog.Kind(apiVersion, resource.Kind)
			if served[kind] = true; kind == nil || kind.Plural != resource.Name || kind.Namespaced != resource.Namespaced {
				t.Errorf("the server has %s %+v, the bundle %+v", apiVersion, resource, kind)
			}
		}
	}
	for _, kind := range builtInKinds(catalog) {
		if kind.Served != served[kind] {
			t.Errorf("%s %s: Served is %t, but the server says %t", kind.APIVersion(), kind.Kind, kind.Served, served[kind])
		}
	}
}

func testGatesAreOff(t *testing.T, catalog *schema.Catalog, server apiServer) {
	_, metrics := server.do(t, http.MethodGet, "/metrics", nil)
	gates := map[string]bool{}
	eachPlace(catalog, func(p place) {
		if gate := p.last().Gate; gate != "" {
			gates[gate] = true
		}
	})
	if len(gates) == 0 {
		t.Error("no field has a gate")
	}
	for line := range strings.Lines(string(metrics)) {
		if labels, ok := strings.CutPrefix(line, `kubernetes_feature_enabled{name="`); ok && strings.HasSuffix(line, " 0\n") {
			name, _, _ := strings.Cut(labels, `"`)
			delete(gates, name)
		}
	}
	if len(gates) > 0 {
		t.Errorf("the server does not have these gates off: %v", slices.Sorted(maps.Keys(gates)))
	}
}

// testDemandsAreEnforced breaks each required field and enum, in every place
// where it appears, and expects a complaint that the unbroken object does not get.
// The unbroken object need not be valid, since the server lists all that it finds.
func testDemandsAreEnforced(t *testing.T, catalog *schema.Catalog, server apiServer) {
	probes := 0
	eachPlace(catalog, func(p place) {
		field := p.last()
		if catalog.Release() < 34 && strings.HasPrefix(p.String(), "StatefulSet.spec.") && strings.Contains(strings.ToLower(p.path[1].Name), "template") {
			return // These servers refuse the pods and claims, but not the set that makes them.
		}
		expectComplaint := func(breach string, value any) {
			probes++
			before := server.complaints(t, p.kind, p.object(sample(field)))
			after := server.complaints(t, p.kind, p.object(value))
			if !slices.ContainsFunc(after, func(complaint string) bool {
				// An object with no required field of its own is as bad empty as it is absent.
				path, _, _ := strings.Cut(complaint, ":")
				return !slices.Contains(before, complaint) ||
					field.Type.Shape == schema.Object && slices.Contains(strings.Split(path, "."), field.Name)
			}) {
				t.Errorf("%s: no complaint when it is %s; the server says %.300q", p, breach, after)
			}
		}
		if field.Required {
			expectComplaint("absent", nil)
		}
		if len(innermost(field.Type).Enum) > 0 {
			expectComplaint("outside its enum", wrap(field.Type, "Bogus"))
		}
	})
	t.Logf("%d probes", probes)
}

// place is a field as one kind reaches it.
type place struct {
	kind *schema.Kind
	path []*schema.Field
}

func (p place) last() *schema.Field { return p.path[len(p.path)-1] }

func (p place) String() string {
	text := p.kind.Kind
	for _, field := range p.path {
		text += "." + field.Name
	}
	return text
}

// unprobed are the fields that a new object loses, or in which the server forbids whole parts.
var unprobed = []string{"status", "ephemeralContainers", "inlineVolumeSpec"}

// eachPlace visits the fields of served kinds, short of a type's repetition in itself.
func eachPlace(catalog *schema.Catalog, visit func(place)) {
	var walk func(p place, typ *schema.Type, open []*schema.Type)
	walk = func(p place, typ *schema.Type, open []*schema.Type) {
		if slices.Contains(open, typ) {
			return
		}
		for _, field := range typ.Fields {
			inner := place{p.kind, append(slices.Clip(p.path), field)}
			visit(inner)
			if field.Gate == "" && !field.Unvalidated && !slices.Contains(unprobed, field.Name) {
				walk(inner, innermost(field.Type), append(open, typ))
			}
		}
	}
	for _, kind := range builtInKinds(catalog) {
		if kind.Served && kind.Kind != "ComponentStatus" && kind.Kind != "Eviction" {
			walk(place{kind: kind}, kind.Type(), nil)
		}
	}
}

// object returns an object with the value at the place, or nothing there if it is nil.
func (p place) object(value any) map[string]any {
	for i, field := range slices.Backward(p.path) {
		parent := p.kind.Type()
		if i > 0 {
			parent = innermost(p.path[i-1].Type)
		}
		object := sampleObject(parent)
		if i > 0 {
			maps.Copy(object, companions[p.path[i-1].Name])
			maps.Copy(object, companions[p.path[i-1].Name+"."+field.Name])
		}
		if delete(object, field.Name); value != nil {
			object[field.Name] = value
		}
		if value = object; i > 0 {
			value = wrap(p.path[i-1].Type, object)
		}
	}
	object := value.(map[string]any)
	object["apiVersion"], object["kind"] = p.kind.APIVersion(), p.kind.Kind
	if object["metadata"] == nil && !strings.HasSuffix(p.kind.Kind, "Review") {
		object["metadata"] = map[string]any{"name": "a"}
	}
	return object
}

// companions are the values without which the server looks no further into a field, or into one of its own.
var companions = map[string]map[string]any{
	"initContainers":          {"restartPolicy": "Always"},
	"spec.limited":            {"type": "Limited"},
	"resourceFieldRef":        {"containerName": "a"},
	"conversion.webhook":      {"strategy": "Webhook"},
	"versions":                {"schema": map[string]any{"openAPIV3Schema": map[string]any{"type": "object"}}},
	"subjects.user":           {"kind": "User"},
	"subjects.group":          {"kind": "Group"},
	"subjects.serviceAccount": {"kind": "ServiceAccount"},
}

func sampleObject(typ *schema.Type) map[string]any {
	object := map[string]any{}
	for _, field := range typ.Fields {
		if field.Required {
			object[field.Name] = sample(field)
		}
	}
	return object
}

func sample(field *schema.Field) any {
	var value any = "a"
	switch typ := innermost(field.Type); {
	case typ.Name == "authentication/v1.TokenReviewSpec":
		value = map[string]any{"token": "a"}
	case typ.Name == "authorization/v1.SelfSubjectRulesReviewSpec":
		value = map[string]any{"namespace": "a"}
	case len(typ.Enum) > 0:
		value = typ.Enum[0]
	case typ.Shape == schema.Object || typ.Shape == schema.Any:
		value = sampleObject(typ)
	case typ.Shape == schema.Boolean:
		value = true
	case typ.Shape == schema.Integer || typ.Shape == schema.IntOrString || typ.Shape == schema.Quantity:
		value = 2
	case typ.Format == "byte":
		value = "YQ=="
	case typ.Format == "date-time-micro":
		value = "2025-01-01T00:00:00.000000Z"
	}
	return wrap(field.Type, value)
}

// wrap puts a value inside the lists and maps of a type.
func wrap(typ *schema.Type, value any) any {
	switch typ.Shape {
	case schema.List:
		return []any{wrap(typ.Elem, value)}
	case schema.Map:
		return map[string]any{"a": wrap(typ.Elem, value)}
	default:
		return value
	}
}

type apiServer struct {
	client *http.Client
	host   string
}

func connect(t *testing.T, kubeconfig string) apiServer {
	config, err := clientcmd.BuildConfigFromFlags("", kubeconfig)
	if err != nil {
		t.Fatal(err)
	}
	client, err := rest.HTTPClientFor(config)
	if err != nil {
		t.Fatal(err)
	}
	return apiServer{client, config.Host}
}

func (s apiServer) dryRun(t *testing.T, kind *schema.Kind, object any) (code int, answer []byte) {
	path := apiPath(kind.APIVersion())
	if kind.Namespaced {
		path += "/namespaces/default"
	}
	body, err := json.Marshal(object)
	if err != nil {
		t.Fatal(err)
	}
	return s.do(t, http.MethodPost, path+"/"+kind.Plural+"?dryRun=All", body)
}

// complaints returns the reasons for which a dry run refuses the object.
func (s apiServer) complaints(t *testing.T, kind *schema.Kind, object any) []string {
	code, answer := s.dryRun(t, kind, object)
	if code < http.StatusBadRequest {
		return nil
	}
	var status struct {
		Message string
		Details struct {
			Causes []struct{ Field, Message string }
		}
	}
	if err := json.Unmarshal(answer, &status); err != nil {
		t.Fatalf("%s: %v", answer, err)
	}
	if len(status.Details.Causes) == 0 {
		return []string{status.Message}
	}
	var complaints []string
	for _, cause := range status.Details.Causes {
		complaints = append(complaints, fmt.Sprintf("%s: %s", cause.Field, cause.Message))
	}
	return complaints
}

func (s apiServer) get(t *testing.T, path string, into any) {
	if _, answer := s.do(t, http.MethodGet, path, nil); json.Unmarshal(answer, into) != nil {
		t.Fatalf("%s answers %s", path, answer)
	}
}

func (s apiServer) do(t *testing.T, method, path string, body []byte) (code int, answer []byte) {
	request, err := http.NewRequestWithContext(t.Context(), method, s.host+path, bytes.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := s.client.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	if answer, err = io.ReadAll(response.Body); err != nil {
		t.Fatal(err)
	}
	return response.StatusCode, answer
}

func apiPath(apiVersion string) string {
	if apiVersion == "v1" {
		return "/api/v1"
	}
	return "/apis/" + apiVersion
}
