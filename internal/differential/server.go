package differential

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utilnet "k8s.io/apimachinery/pkg/util/net"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"pulumi-k8s-lsp/internal/schema"
)

// Server is a throwaway API server on loopback. It stores only CRDs, and what Store is given.
type Server struct {
	host   string
	client *http.Client
}

// Verdict is the server's answer to a strict dry run of a create.
type Verdict struct {
	// Refusals are the reasons that hold on every cluster.
	Refusals []string
	Warnings []string
	// Undecided means that it refused for this cluster's own reasons alone, or crashed.
	Undecided bool
}

// clusterDependent matches the refusals that another cluster might not make.
var clusterDependent = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(strings.Join([]string{
		"failed to allocate", "not in the valid range", "already allocated",
		"not configured on this cluster", "not configured for dual-stack",
		`^namespaces ".*" not found`, "no PriorityClass with name", `RuntimeClass ".*" not found`,
		"from the given PriorityClass", "must not be provided in pod spec", "without corresponding RuntimeClass",
		"when serviceAccountName is not set", "admin access to devices requires",
		`^pods ".*" not found`, "caused apiserver to panic", "only dynamically provisioned pvc",
	}, "|"))
})

// Connect reads a kubeconfig, and refuses one that names another machine.
func Connect(kubeconfig string) (*Server, error) {
	config, err := clientcmd.BuildConfigFromFlags("", kubeconfig)
	if err != nil {
		return nil, err
	}
	address, err := url.Parse(config.Host)
	if err != nil || !net.ParseIP(address.Hostname()).IsLoopback() {
		return nil, fmt.Errorf("%s names the server %s; the differential test needs one on loopback", kubeconfig, config.Host)
	}
	config.Timeout = time.Minute
	client, err := rest.HTTPClientFor(config)
	if err != nil {
		return nil, err
	}
	return &Server{config.Host, client}, nil
}

// Judge asks whether the server would create the object.
func (s *Server) Judge(ctx context.Context, kind *schema.Kind, object map[string]any) (Verdict, error) {
	return s.JudgeIn(ctx, "default", kind, object)
}

// JudgeIn is Judge in a namespace.
func (s *Server) JudgeIn(ctx context.Context, namespace string, kind *schema.Kind, object map[string]any) (Verdict, error) {
	return s.send(ctx, http.MethodPost, collection(kind, namespace)+"?dryRun=All&fieldValidation=Strict", object)
}

// Store applies an object, server-side. The path is its name, with any subresource.
func (s *Server) Store(ctx context.Context, namespace string, kind *schema.Kind, path string, object map[string]any) (Verdict, error) {
	return s.send(ctx, http.MethodPatch, collection(kind, namespace)+"/"+path+applyOptions, object)
}

// JudgeUpdate asks whether the server would apply an object over the one that Store has made.
func (s *Server) JudgeUpdate(ctx context.Context, kind *schema.Kind, name string, object map[string]any) (Verdict, error) {
	return s.send(ctx, http.MethodPatch, collection(kind, "default")+"/"+name+applyOptions+"&dryRun=All", object)
}

const applyOptions = "?fieldManager=differential&force=true"

func (s *Server) send(ctx context.Context, method, path string, object map[string]any) (Verdict, error) {
	body, err := json.Marshal(object)
	if err != nil {
		return Verdict{}, err
	}
	request, err := http.NewRequestWithContext(ctx, method, s.host+path, bytes.NewReader(body))
	if err != nil {
		return Verdict{}, err
	}
	if request.Header.Set("Content-Type", "application/json"); method == http.MethodPatch {
		request.Header.Set("Content-Type", "application/apply-patch+yaml")
	}
	response, err := s.client.Do(request)
	if err != nil {
		// The server resets the stream when its validation panics.
		if strings.Contains(err.Error(), "INTERNAL_ERROR") {
			return Verdict{Undecided: true}, nil
		}
		return Verdict{}, err
	}
	defer func() { _ = response.Body.Close() }()
	reply, err := io.ReadAll(response.Body)
	if err != nil {
		return Verdict{}, err
	}
	switch code := response.StatusCode; {
	case code == http.StatusUnauthorized || code == http.StatusTooManyRequests || code > http.StatusInternalServerError:
		return Verdict{}, fmt.Errorf("%s: %s: %s", path, response.Status, reply)
	case code < http.StatusMultipleChoices:
		return acceptance(response.Header), nil
	}
	return refusal(reply), nil
}

// Define installs a CRD, given as JSON. The server takes a moment more to serve its kind.
func (s *Server) Define(ctx context.Context, crd []byte) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, s.host+"/apis/apiextensions.k8s.io/v1/customresourcedefinitions", bytes.NewReader(crd))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := s.client.Do(request)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusCreated && response.StatusCode != http.StatusConflict {
		reply, _ := io.ReadAll(response.Body)
		return fmt.Errorf("%s: %.400s", response.Status, reply)
	}
	return nil
}

func collection(kind *schema.Kind, namespace string) string {
	path := "/apis/" + kind.APIVersion()
	if kind.Group == "" {
		path = "/api/" + kind.Version
	}
	if kind.Namespaced {
		path += "/namespaces/" + namespace
	}
	return path + "/" + kind.Plural
}

func acceptance(header http.Header) Verdict {
	var verdict Verdict
	warnings, _ := utilnet.ParseWarningHeaders(header.Values("Warning"))
	for _, warning := range warnings {
		verdict.Warnings = append(verdict.Warnings, warning.Text)
	}
	return verdict
}

func refusal(reply []byte) Verdict {
	var status metav1.Status
	if json.Unmarshal(reply, &status) != nil {
		status.Message = string(reply)
	}
	// A clash of names is found only after validation.
	if status.Reason == metav1.StatusReasonAlreadyExists {
		return Verdict{}
	}
	reasons := []string{status.Message}
	if status.Details != nil && len(status.Details.Causes) > 0 {
		reasons = nil
		for _, cause := range status.Details.Causes {
			reasons = append(reasons, cause.Field+": "+cause.Message)
		}
	}
	reasons = slices.DeleteFunc(reasons, clusterDependent().MatchString)
	slices.Sort(reasons)
	return Verdict{Refusals: reasons, Undecided: len(reasons) == 0}
}
