package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"go.yaml.in/yaml/v3"
)

const controllerGen = "sigs.k8s.io/controller-tools/cmd/controller-gen@v0.23.0"

// definition is a CustomResourceDefinition.
type definition struct {
	Kind string
	Spec struct {
		Group, Scope string
		Names        struct {
			Kind, Plural string
			ShortNames   []string
		}
		Versions []version
	}
	whole any
}

type version struct {
	Name            string
	Served, Storage bool
	Schema          struct{ OpenAPIV3Schema node }
	Subresources    struct {
		Status *struct{}
		Scale  struct{ SpecReplicasPath string }
	}
}

// node is the schema of one value.
type node = map[string]any

// readCRDs returns those of a module, in a scratch module that requires it.
func readCRDs(module, version, types, pattern string) (_ []definition, err error) {
	scratch, err := os.MkdirTemp("", "schema-gen")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	goMod := fmt.Sprintf("module scratch\ngo %s\nrequire %s %s\n", strings.TrimPrefix(runtime.Version(), "go"), module, version)
	if err := os.WriteFile(filepath.Join(scratch, "go.mod"), []byte(goMod), 0o644); err != nil {
		return nil, err
	}
	if pattern == "" {
		made, err := runGo(scratch, "run", controllerGen, "crd:allowDangerousTypes=true", "paths="+path.Join(module, types)+"/...", "output:stdout")
		if err != nil {
			return nil, err
		}
		return decodeCRDs(made)
	}
	described, err := runGo(scratch, "mod", "download", "-json", module+"@"+version)
	if err != nil {
		return nil, err
	}
	var downloaded struct{ Dir string }
	if err := json.Unmarshal(described, &downloaded); err != nil {
		return nil, err
	}
	return shippedCRDs(os.DirFS(downloaded.Dir), types, pattern)
}

func shippedCRDs(module fs.FS, types, pattern string) (all []definition, _ error) {
	if sources, err := doublestar.Glob(module, types+"/**/*.go"); err != nil || len(sources) == 0 {
		return nil, errors.Join(err, fmt.Errorf("the module has no API types in %s", types))
	}
	names, err := doublestar.Glob(module, pattern)
	if err != nil || len(names) == 0 {
		return nil, errors.Join(err, fmt.Errorf("the module has no %s", pattern))
	}
	for _, name := range names {
		text, err := fs.ReadFile(module, name)
		if err != nil {
			return nil, err
		}
		found, err := decodeCRDs(text)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		all = append(all, found...)
	}
	return all, nil
}

func runGo(folder string, arguments ...string) ([]byte, error) {
	command := exec.Command("go", arguments...)
	var complaints bytes.Buffer
	command.Dir, command.Stderr = folder, &complaints
	command.Env = append(os.Environ(), "GOFLAGS=-mod=mod", "GOWORK=off", "CGO_ENABLED=0")
	out, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("go %s: %w\n%s", strings.Join(arguments, " "), err, complaints.Bytes())
	}
	return out, nil
}

func decodeCRDs(text []byte) (all []definition, _ error) {
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var crd definition
		if err := decoder.Decode(&crd.whole); errors.Is(err, io.EOF) {
			return all, nil
		} else if err != nil {
			return nil, err
		}
		encoded, err := json.Marshal(crd.whole)
		if err == nil {
			err = json.Unmarshal(encoded, &crd)
		}
		if err != nil {
			return nil, err
		}
		if crd.Kind == "CustomResourceDefinition" {
			all = append(all, crd)
		}
	}
}
