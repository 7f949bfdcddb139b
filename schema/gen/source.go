package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"

	"k8s.io/gengo/v2"
	"k8s.io/gengo/v2/generator"
	"k8s.io/gengo/v2/parser"
	"k8s.io/gengo/v2/types"
	"k8s.io/kube-openapi/pkg/generators"
)

// crdTypesMove is the release in which the CRD types got a module of their own.
const crdTypesMove = 38

// pin names the module versions of a release. The other modules default to api's version.
type pin struct {
	minor                       int
	api, extensions, aggregator string
}

func readRelease(pin pin) (*release, error) {
	context, err := loadSources(pin)
	if err != nil {
		return nil, err
	}
	kinds, roots, err := readKinds(context)
	if err != nil {
		return nil, err
	}
	definer := newDefiner(context)
	objects := map[string]*object{}
	for _, root := range roots {
		if err := addObject(objects, definer, root); err != nil {
			return nil, err
		}
	}
	return &release{minor: pin.minor, kinds: kinds, types: objects}, nil
}

// loadSources type-checks the API packages of a release, in a scratch module that requires them.
func loadSources(pin pin) (_ *generator.Context, err error) {
	extensions := "k8s.io/apiextensions-apiserver"
	if pin.minor >= crdTypesMove {
		extensions = "k8s.io/apiextensions-api"
	}
	scratch, err := os.MkdirTemp("", "schema-gen")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.Chdir(os.TempDir()), os.RemoveAll(scratch)) }()

	goMod := fmt.Sprintf("module scratch\ngo %s\nrequire (\nk8s.io/api %s\n%s %s\nk8s.io/kube-aggregator %s\n)\n",
		strings.TrimPrefix(runtime.Version(), "go"),
		pin.api, extensions, cmp.Or(pin.extensions, pin.api), cmp.Or(pin.aggregator, pin.api))
	// The loader runs the go command in our own folder and environment.
	if err := errors.Join(
		os.WriteFile(filepath.Join(scratch, "go.mod"), []byte(goMod), 0o644),
		os.Chdir(scratch),
		os.Setenv("GOFLAGS", "-mod=mod"),
		os.Setenv("GOWORK", "off"),
		os.Setenv("CGO_ENABLED", "0"),
	); err != nil {
		return nil, err
	}
	loader := parser.NewWithOptions(parser.Options{BuildTags: []string{gengo.StdBuildTag}})
	if err := loader.LoadPackages(
		"k8s.io/api/...",
		"k8s.io/apimachinery/pkg/apis/meta/v1",
		extensions+"/pkg/apis/apiextensions/v1",
		extensions+"/pkg/apis/apiextensions/v1beta1",
		"k8s.io/kube-aggregator/pkg/apis/apiregistration/v1",
		"k8s.io/kube-aggregator/pkg/apis/apiregistration/v1beta1",
	); err != nil {
		return nil, err
	}
	return generator.NewContext(loader, generators.NameSystems(), generators.DefaultNameSystem())
}

// shortName keeps the last two elements of a type's package: core/v1.Pod.
func shortName(name types.Name) string {
	return path.Base(path.Dir(name.Package)) + "/" + path.Base(name.Package) + "." + name.Name
}

// tags holds the values of comment lines such as "+featureGate=ImageVolume".
type tags map[string][]string

func parseTags(comments ...[]string) tags {
	found := tags{}
	for _, lines := range comments {
		for _, line := range lines {
			if tag, ok := strings.CutPrefix(strings.TrimSpace(line), "+"); ok {
				tag, _, _ = strings.Cut(tag, " ")
				name, value, _ := strings.Cut(tag, "=")
				found[name] = append(found[name], strings.Split(value, ",")...)
			}
		}
	}
	return found
}

func (t tags) has(name string) bool { return t[name] != nil }
