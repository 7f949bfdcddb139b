package docs_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"

	"pulumi-k8s-lsp/internal/markertest"
	"pulumi-k8s-lsp/internal/testenv"
)

var (
	// codeBlock matches a fenced block: the file name in its caption, if any, its language and its text.
	codeBlock = regexp.MustCompile("(?ms)(?:^`([^`\n]+)`[^\n]*:\n\n)?^```(\\w*)\n(.*?)^```$")
	// readmeExample matches the arguments of the README's first command, and the first block of output.
	readmeExample = regexp.MustCompile("(?s)```sh\ngo run ./cmd/pulumi-k8s-lsp ([^\n]*)\n.*?```text\n(.*?)```\n")
)

// TestExamplesShowRealOutput runs the worked examples of each page, and the README's first command.
func TestExamplesShowRealOutput(t *testing.T) {
	binary := testenv.Binary(t)
	pages, err := filepath.Glob("*.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range pages {
		t.Run(file, func(t *testing.T) {
			page := read(t, file)
			sections := strings.Split(page, "\n## ")
			for i, section := range sections {
				sections[i] = runSection(t, binary, section)
			}
			compareOrUpdate(t, file, page, strings.Join(sections, "\n## "))
		})
	}
	t.Run("README.md", func(t *testing.T) {
		page := read(t, "../README.md")
		match := readmeExample.FindStringSubmatchIndex(page)
		if match == nil {
			t.Fatal("the README has no first command with its output")
		}
		output := run(t, binary, "..", "pulumi-k8s-lsp "+page[match[2]:match[3]])
		compareOrUpdate(t, "../README.md", page, page[:match[4]]+output+page[match[5]:])
	})
}

// runSection returns a section of a page with fresh output in its console blocks. The section has
// a folder of its own, and each block whose caption starts with a file name is written there first.
func runSection(t *testing.T, binary, section string) string {
	folder := t.TempDir()
	return codeBlock.ReplaceAllStringFunc(section, func(block string) string {
		parts := codeBlock.FindStringSubmatch(block)
		name, language, text := parts[1], parts[2], parts[3]
		if language == "console" {
			var session strings.Builder
			for line := range strings.Lines(text) {
				if command, isCommand := strings.CutPrefix(line, "$ "); isCommand {
					session.WriteString(line + run(t, binary, folder, command))
				}
			}
			return strings.TrimSuffix(block, text+"```") + session.String() + "```"
		}
		if name != "" {
			if err := store(filepath.Join(folder, name), text); err != nil {
				t.Fatal(err)
			}
		}
		return block
	})
}

// run returns all that a command prints. There is no shell, so spaces alone separate its arguments.
func run(t *testing.T, binary, folder, line string) string {
	words := strings.Fields(line)
	program := binary
	if words[0] != "pulumi-k8s-lsp" {
		program = testenv.Program(t, words[0])
	}
	command := exec.CommandContext(t.Context(), program, words[1:]...)
	command.Dir = folder
	// Git must not depend on the settings of whoever runs the test.
	command.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=test", "GIT_COMMITTER_NAME=test", "EMAIL=test@example.com")
	output, err := command.CombinedOutput()
	// Status 1 only means that the linter has findings.
	exit, exited := errors.AsType[*exec.ExitError](err)
	hasFindings := exited && exit.ExitCode() == 1 && program == binary
	if err != nil && !hasFindings {
		t.Fatalf("%s: %v\n%s", strings.TrimSpace(line), err, output)
	}
	return string(output)
}

func read(t *testing.T, file string) string {
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func compareOrUpdate(t *testing.T, file, stored, current string) {
	switch {
	case stored == current:
	case *markertest.Update:
		if err := store(file, current); err != nil {
			t.Fatal(err)
		}
	default:
		t.Errorf("%s is out of date; run: %s\n%s", file, repair, diff.Diff("stored", []byte(stored), "current", []byte(current)))
	}
}
