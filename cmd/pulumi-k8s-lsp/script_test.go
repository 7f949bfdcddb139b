package main

import (
	"errors"
	"os"
	"os/exec"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"pulumi-k8s-lsp": main}) }

// TestScripts runs testdata/*.txtar. Beside the usual commands, "exits N ARG..."
// runs the program and expects that status, and "unquote-to FILE STRING" writes a Go string.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{Dir: "testdata", Cmds: map[string]func(*testscript.TestScript, bool, []string){
		"exits": func(ts *testscript.TestScript, _ bool, args []string) {
			status := 0
			if failure, ok := errors.AsType[*exec.ExitError](ts.Exec("pulumi-k8s-lsp", args[1:]...)); ok {
				status = failure.ExitCode()
			}
			if strconv.Itoa(status) != args[0] {
				ts.Fatalf("exited with %d", status)
			}
		},
		"unquote-to": func(ts *testscript.TestScript, _ bool, args []string) {
			text, err := strconv.Unquote(`"` + args[1] + `"`)
			ts.Check(err)
			ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(text), 0o644))
		},
	}})
}
