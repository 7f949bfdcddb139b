package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"pulumi-k8s-lsp/internal/testenv"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"pulumi-k8s-lsp": main}) }

type testKey struct{}

// TestScripts runs testdata/*.txtar. Beside the usual commands, "exits N ARG..."
// runs the program and expects that status, "into-closed-pipe ARG..." expects it to end
// in silence when nobody reads its output, "needs PROGRAM" skips or fails as testenv.Program does,
// and "unquote-to FILE STRING" writes a Go string.
func TestScripts(t *testing.T) {
	keepTest := func(env *testscript.Env) error {
		env.Values[testKey{}] = env.T()
		return nil
	}
	testscript.Run(t, testscript.Params{Dir: "testdata", Setup: keepTest, Cmds: map[string]func(*testscript.TestScript, bool, []string){
		"exits": func(ts *testscript.TestScript, _ bool, args []string) {
			status := 0
			if failure, ok := errors.AsType[*exec.ExitError](ts.Exec("pulumi-k8s-lsp", args[1:]...)); ok {
				status = failure.ExitCode()
			}
			if strconv.Itoa(status) != args[0] {
				ts.Fatalf("exited with %d", status)
			}
		},
		"into-closed-pipe": func(ts *testscript.TestScript, _ bool, args []string) {
			reader, writer, err := os.Pipe()
			ts.Check(errors.Join(err, reader.Close()))
			var stderr strings.Builder
			run := exec.Command("pulumi-k8s-lsp", args...)
			run.Dir, run.Stdout, run.Stderr = ts.MkAbs("."), writer, &stderr
			if err := run.Run(); fmt.Sprint(err) != "signal: broken pipe" || stderr.Len() > 0 {
				ts.Fatalf("ended with %v, and said %q", err, &stderr)
			}
			ts.Check(writer.Close())
		},
		"needs": func(ts *testscript.TestScript, _ bool, args []string) {
			testenv.Program(ts.Value(testKey{}).(testing.TB), args[0])
		},
		"unquote-to": func(ts *testscript.TestScript, _ bool, args []string) {
			text, err := strconv.Unquote(`"` + args[1] + `"`)
			ts.Check(err)
			ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(text), 0o644))
		},
	}})
}
