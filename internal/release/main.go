// Command release builds the archives of a release, with their checksums:
//
//	go run ./internal/release [-out dist] [-targets linux/amd64,...] VERSION
//	go run ./internal/release -licences linux/amd64
//
// The second form prints the licences that must travel with that system's binary.
// It needs only Go, and publishes nothing. The same source and Go version give the same bytes.
package main

import (
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const (
	program    = "pulumi-k8s-lsp"
	allTargets = "linux/amd64,linux/arm64,darwin/amd64,darwin/arm64,windows/amd64,windows/arm64"
)

func main() {
	out := flag.String("out", "dist", "the `folder` for the archives")
	targets := flag.String("targets", allTargets, "the systems to build for")
	licensed := flag.String("licences", "", "build nothing, and print the licences of the modules in this `target`'s binary")
	flag.Parse()
	var err error
	if *licensed != "" {
		err = printLicences(*licensed)
	} else {
		err = release(flag.Args(), *out, strings.Split(*targets, ","))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(1)
	}
}

func release(args []string, out string, targets []string) error {
	if len(args) != 1 || !regexp.MustCompile(`^v?\d+\.\d+\.\d+(-[0-9A-Za-z.-]+)?$`).MatchString(args[0]) {
		return errors.New("give one version, such as 0.1.0, after any flags")
	}
	if _, err := os.Stat(filepath.Join("cmd", program)); err != nil {
		return errors.New("run this at the root of the repository")
	}
	version := strings.TrimPrefix(args[0], "v")
	if err := os.MkdirAll(out, 0o755); err != nil {
		return err
	}
	var checksums []byte
	for _, target := range targets {
		name, content, err := buildArchive(version, target)
		if err == nil {
			err = os.WriteFile(filepath.Join(out, name), content, 0o644)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", target, err)
		}
		checksums = fmt.Appendf(checksums, "%x  %s\n", sha256.Sum256(content), name)
		fmt.Printf("%s (%.1f MB)\n", filepath.Join(out, name), float64(len(content))/1e6)
	}
	return os.WriteFile(filepath.Join(out, program+"_"+version+"_checksums.txt"), checksums, 0o644)
}

func buildArchive(version, target string) (name string, content []byte, err error) {
	system, architecture, _ := strings.Cut(target, "/")
	binary, extension, pack := program, ".tar.gz", packTar
	if system == "windows" {
		binary, extension, pack = program+".exe", ".zip", packZip
	}
	scratch, err := os.MkdirTemp("", program)
	if err != nil {
		return "", nil, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	built := filepath.Join(scratch, binary)
	linkFlags := "-ldflags=-s -w -X main.version=v" + version
	if _, err := goTool(target, "build", "-trimpath", "-buildvcs=false", linkFlags, "-o", built); err != nil {
		return "", nil, err
	}
	members, err := readMembers(map[string]fs.FileMode{built: 0o755, "LICENSE": 0o644, "NOTICE": 0o644, "README.md": 0o644})
	if err != nil {
		return "", nil, err
	}
	notices, err := gatherLicences(target)
	if err != nil {
		return "", nil, err
	}
	content, err = pack(append(members, member{"THIRD_PARTY_LICENSES", 0o644, notices}))
	return strings.Join([]string{program, version, system, architecture}, "_") + extension, content, err
}

// goTool runs the go command on the program, for a target.
func goTool(target string, args ...string) (string, error) {
	system, architecture, found := strings.Cut(target, "/")
	if !found {
		return "", errors.New("a target is written like linux/amd64")
	}
	command := exec.Command("go", append(args, "./cmd/"+program)...)
	command.Env, command.Stderr = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+architecture), os.Stderr
	output, err := command.Output()
	return string(output), err
}

func readMembers(modes map[string]fs.FileMode) (members []member, _ error) {
	for path, mode := range modes {
		content, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		members = append(members, member{filepath.Base(path), mode, content})
	}
	slices.SortFunc(members, func(a, b member) int { return strings.Compare(a.name, b.name) })
	return members, nil
}
