package atomicfile

import (
	"os"
	"os/signal"
	"syscall"
	"time"
)

// holdSignals puts off the signals that end a program until release is called,
// so that Ctrl-C leaves no draft behind.
func holdSignals() (release func()) {
	held := make(chan os.Signal, 1)
	for _, ending := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP} {
		if !signal.Ignored(ending) {
			signal.Notify(held, ending)
		}
	}
	return func() {
		signal.Stop(held)
		select {
		case received := <-held:
			raise(received)
		default:
		}
	}
}

// raise sends a signal to this process, so that its parent learns how it ended.
func raise(received os.Signal) {
	self, err := os.FindProcess(os.Getpid())
	if err != nil || self.Signal(received) != nil {
		os.Exit(interrupted)
	}
	// Delivery is asynchronous, and the next draft must not be started before it.
	time.Sleep(time.Second)
}

// interrupted is the shell's exit status for Ctrl-C, for systems where no process can signal itself.
const interrupted = 130
