package metadata_test

import (
	"strings"
	"testing"

	"pulumi-k8s-lsp/internal/rules/apiserver/metadata"
	"pulumi-k8s-lsp/internal/schema"
)

func TestNameProblem(t *testing.T) {
	for _, test := range []struct {
		group, kind, name string
		release           schema.Release
		want              string
	}{
		{"", "ConfigMap", "web.shop", 34, ""},
		{"", "ConfigMap", "webApp", 34, "capitals"},
		{"", "Namespace", "web.shop", 34, `cannot hold "."`},
		{"", "Service", "1st", 35, "before Kubernetes 1.36"},
		{"", "Service", "1st", 36, ""},
		{"serving.example.com", "Service", "1st.shop", 34, ""},
		{"apps", "StatefulSet", strings.Repeat("a", 64), 34, "the limit is 63"},
		{"batch", "Job", strings.Repeat("a", 63), 34, ""},
		{"batch", "Job", strings.Repeat("a", 64), 34, "the limit is 63"},
		{"batch", "CronJob", strings.Repeat("a", 52), 34, ""},
		{"batch", "CronJob", strings.Repeat("a", 53), 34, "the limit is 52"},
		{"rbac.authorization.k8s.io", "Role", "system:Reader", 34, ""},
		{"rbac.authorization.k8s.io", "Role", "team/reader", 34, `cannot hold "/"`},
		{"policy", "PodDisruptionBudget", "Web_PDB", 34, ""},
	} {
		got := metadata.NameProblem(test.group, test.kind, test.name, test.release)
		if (got == "") != (test.want == "") || !strings.Contains(got, test.want) {
			t.Errorf("%s %q on %s: got %q, want %q", test.kind, test.name, test.release, got, test.want)
		}
	}
}
