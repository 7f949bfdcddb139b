// Command crds writes the bundle of popular custom resources, internal/schema/ecosystem,
// from each maker's own API module. It imports nothing of the product.
//
// To add or update a maker, change its line in makers.go, and run from the root of the repository:
//
//	GOTOOLCHAIN=go1.27.3 go -C schema/gen run ./crds
package main

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

func main() {
	out := flag.String("out", "../../internal/schema/ecosystem", "the `folder` to write")
	notice := flag.String("notice", "../../NOTICE", "the `file` whose list of makers is rewritten")
	published := flag.String("published", "", "instead, write the makers' CRDs as they are to a `folder`, for the differential test")
	only := flag.String("makers", "", "with -published, the `names` of the makers, separated by commas (default: all)")
	flag.Parse()
	run := func() error { return generate(*out, *notice) }
	if *published != "" {
		run = func() error {
			return publish(*published, strings.FieldsFunc(*only, func(r rune) bool { return r == ',' }))
		}
	}
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "crds:", err)
		os.Exit(1)
	}
}

func generate(out, notice string) error {
	b := newBundle()
	for _, m := range makers {
		fmt.Fprintln(os.Stderr, "reading", m.name)
		current, others, err := m.read()
		if err != nil {
			return fmt.Errorf("%s: %w", m.name, err)
		}
		for _, crd := range current {
			b.add(m, crd, others)
		}
	}
	if err := b.write(out); err != nil {
		return err
	}
	return credit(notice)
}

// read returns the CRDs to bundle, and those of the other releases that they are compared with.
func (m maker) read() (current []definition, others [][]definition, err error) {
	if current, err = readCRDs(m.module, m.version, m.types, m.crds); err != nil {
		return nil, nil, err
	}
	if m.older != "" {
		older, err := readCRDs(cmp.Or(renamed[m.module], m.module), m.older, m.types, m.crds)
		if err != nil {
			return nil, nil, err
		}
		others = append(others, older)
	}
	if m.laxer != "" {
		laxer, err := readCRDs(m.module, m.version, m.types, m.laxer)
		if err != nil {
			return nil, nil, err
		}
		others = append(others, laxer)
	}
	return current, others, nil
}

// release names a maker's release for people.
func (m maker) release() string {
	if _, stamp, isUntagged := strings.Cut(m.version, "v0.0.0-"); isUntagged {
		return m.name + " of " + stamp[:4] + "-" + stamp[4:6]
	}
	return m.name + " " + m.version[1:strings.LastIndexByte(m.version, '.')]
}

func publish(folder string, only []string) error {
	for _, m := range makers {
		if len(only) > 0 && !slices.Contains(only, m.name) {
			continue
		}
		crds, err := readCRDs(m.module, m.version, m.types, m.crds)
		if err != nil {
			return fmt.Errorf("%s: %w", m.name, err)
		}
		for _, crd := range crds {
			text, err := json.Marshal(crd.whole)
			if err == nil {
				err = os.WriteFile(filepath.Join(folder, crd.Spec.Names.Plural+"."+crd.Spec.Group+".json"), text, 0o644)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// credit rewrites the indented lines that follow a sentence of the notice.
func credit(notice string) error {
	const lead = "each copyright its authors:\n\n"
	text, err := os.ReadFile(notice)
	if err != nil {
		return err
	}
	before, rest, found := strings.Cut(string(text), lead)
	_, after, ends := strings.Cut(rest, "\n\n")
	if !found || !ends {
		return fmt.Errorf("%s has no list after %q", notice, lead)
	}
	var list strings.Builder
	for _, m := range makers {
		fmt.Fprintf(&list, "  %s %s (%s)\n", m.module, m.version, m.licence)
	}
	return os.WriteFile(notice, []byte(before+lead+list.String()+"\n"+after), 0o644)
}
