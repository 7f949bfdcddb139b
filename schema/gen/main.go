// Command gen writes the schema bundle, internal/schema/bundle, from the
// published Go modules of each Kubernetes release, with kube-openapi's generator.
// It is a module of its own, and imports nothing of the product.
//
// Run it from the root of the repository:
//
//	GOTOOLCHAIN=go1.27.3 go -C schema/gen run .
package main

import (
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"k8s.io/klog/v2"
)

// releases pins each release's modules, oldest first. It must span schema.Oldest to schema.Newest.
var releases = []pin{
	{minor: 29, api: "v0.29.15", extensions: "v0.29.6", aggregator: "v0.29.14"},
	{minor: 30, api: "v0.30.14"},
	{minor: 31, api: "v0.31.14"},
	{minor: 32, api: "v0.32.13"},
	{minor: 33, api: "v0.33.13"},
	{minor: 34, api: "v0.34.13"},
	{minor: 35, api: "v0.35.12"},
	{minor: 36, api: "v0.36.8"},
	{minor: 37, api: "v0.37.4"},
	{minor: 38, api: "v0.38.0"},
}

func main() {
	out := flag.String("out", "../../internal/schema/bundle", "the `folder` to write")
	flag.Parse()
	// The loader warns of every type alias. Its errors still reach standard error.
	klog.LogToStderr(false)
	klog.SetOutput(io.Discard)
	if err := generate(*out); err != nil {
		fmt.Fprintln(os.Stderr, "gen:", err)
		os.Exit(1)
	}
}

func generate(out string) error {
	// Reading a release changes the working folder.
	out, err := filepath.Abs(out)
	if err != nil {
		return err
	}
	var all []*release
	for _, pin := range releases {
		fmt.Fprintf(os.Stderr, "reading Kubernetes 1.%d\n", pin.minor)
		release, err := readRelease(pin)
		if err != nil {
			return fmt.Errorf("read Kubernetes 1.%d: %w", pin.minor, err)
		}
		all = append(all, release)
	}
	kinds, err := mergeKinds(all)
	if err != nil {
		return err
	}
	if err := correct(all, kinds); err != nil {
		return err
	}
	return writeBundle(out, kinds, all)
}
