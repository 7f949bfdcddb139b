package server

import (
	"errors"
	"os"
	"runtime"
	"syscall"
	"time"
)

// processPollInterval is how often the editor's process is looked for.
const processPollInterval = time.Second

// exitWith ends the server when the editor's process ends, since a child of the
// editor may hold the streams open for ever. It reports whether the process exists.
func (s *server) exitWith(id int) bool {
	process, err := os.FindProcess(id)
	if err != nil {
		return false
	}
	if runtime.GOOS == "windows" {
		// Only Windows lets a process wait for one that is not its child.
		go func() {
			if _, err := process.Wait(); err == nil {
				s.exit(ErrNoShutdown)
			}
		}()
		return true
	}
	if hasEnded(process) {
		return false
	}
	go func() {
		for !hasEnded(process) {
			select {
			case <-time.After(processPollInterval):
			case <-s.ctx.Done():
				return
			}
		}
		s.exit(ErrNoShutdown)
	}()
	return true
}

// hasEnded sends the null signal, which only tests that the process exists.
func hasEnded(process *os.Process) bool {
	return errors.Is(process.Signal(syscall.Signal(0)), os.ErrProcessDone)
}
