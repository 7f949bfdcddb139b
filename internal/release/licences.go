package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

func printLicences(target string) error {
	text, err := gatherLicences(target)
	if err == nil {
		_, err = os.Stdout.Write(text)
	}
	return err
}

// gatherLicences joins the licences and notices of the modules in a target's binary.
func gatherLicences(target string) (text []byte, _ error) {
	modules, err := goTool(target, "list", "-deps", "-f", "{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}\t{{.Dir}}{{end}}{{end}}")
	if err != nil {
		return nil, err
	}
	isNotice := regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice|patents)([.-](md|txt|mit|apache|bsd))?$`).MatchString
	for _, line := range slices.Compact(slices.Sorted(strings.Lines(modules))) {
		module, folder, isModule := strings.Cut(strings.TrimSpace(line), "\t")
		if !isModule {
			continue
		}
		entries, err := os.ReadDir(folder)
		if err != nil {
			return nil, err
		}
		entries = slices.DeleteFunc(entries, func(entry fs.DirEntry) bool { return entry.IsDir() || !isNotice(entry.Name()) })
		if len(entries) == 0 {
			return nil, fmt.Errorf("found no licence in %s", module)
		}
		for _, entry := range entries {
			content, err := os.ReadFile(filepath.Join(folder, entry.Name()))
			if err != nil {
				return nil, err
			}
			text = fmt.Appendf(text, "==== %s, %s ====\n\n%s\n", module, entry.Name(), content)
		}
	}
	return text, nil
}
