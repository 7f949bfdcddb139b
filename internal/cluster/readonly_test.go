package cluster

import (
	"net/http"
	"net/http/httptest"
	"testing"
)

type recorder struct{ query *string }

func (r recorder) RoundTrip(request *http.Request) (*http.Response, error) {
	*r.query = request.URL.RawQuery
	return httptest.NewRecorder().Result(), nil
}

func TestOnlyReadsAndDryRunsPass(t *testing.T) {
	const refused = "not sent"
	for _, c := range []struct{ method, target, want string }{
		{"GET", "/api/v1/namespaces/a/configmaps/secrets", ""},
		{"GET", "/api/v1/namespaces/secrets", ""},
		{"GET", "/apis/example.com/v1/namespaces/a/secrets/b", ""},
		{"GET", "/openapi/v3/apis/apps/v1", ""},
		{"POST", "/api/v1/namespaces/a/pods", "dryRun=All"},
		{"POST", "/api/v1/namespaces/a/secrets?dryRun=", "dryRun=All"},
		{"PATCH", "/apis/apps/v1/namespaces/a/deployments/b?force=true", "dryRun=All&force=true"},
		{"GET", "/api/v1/secrets", refused},
		{"GET", "/k8s/clusters/c/api/v1/namespaces/a/secrets/b", refused},
		{"PATCH", "/api/v1/namespaces/a/secrets/b", refused},
		{"GET", "/api/v1/namespaces/a/configmaps/..", refused},
		{"POST", "/api/v1/namespaces/a/services/b/proxy", refused},
		{"PUT", "/api/v1/namespaces/a/pods/b", refused},
		{"DELETE", "/api/v1/namespaces/a/pods/b", refused},
	} {
		got := refused
		_, err := readOnly{recorder{&got}}.RoundTrip(httptest.NewRequest(c.method, c.target, nil))
		if got != c.want || (err != nil) != (got == refused) {
			t.Errorf("%s %s: got %q and error %v, want %q", c.method, c.target, got, err, c.want)
		}
	}
}
