package sandbox

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// The test binary also acts as a caller, which starts a provider and waits, and as that provider, which prints a line and waits.
func TestMain(m *testing.M) {
	Main()
	switch os.Getenv("ROLE") {
	case "caller":
		if err := runCaller(os.Getenv("DIR")); err != nil {
			fmt.Println(err)
			os.Exit(1)
		}
	case "provider":
		fmt.Println("running")
	default:
		os.Exit(m.Run())
	}
	time.Sleep(time.Minute)
}

// runCaller passes its own output to the provider, so that the pipe closes only when every process has exited.
func runCaller(dir string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	p, err := New(self, dir, "", []string{"ROLE=provider"})
	if err != nil {
		return err
	}
	p.supervisor.Stdout = os.Stdout
	return p.supervisor.Start()
}

func TestNothingOutlivesACallerThatIsKilled(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "home")
	if err := os.Mkdir(dir, 0o700); err != nil {
		t.Fatal(err)
	}
	caller := exec.Command(os.Args[0])
	caller.Env = []string{"ROLE=caller", "DIR=" + dir}
	pipe, err := caller.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := caller.Start(); err != nil {
		t.Fatal(err)
	}
	output := bufio.NewReader(pipe)
	if line, err := output.ReadString('\n'); line != "running\n" {
		t.Errorf("the provider prints %q, %v", line, err)
	}
	if err := caller.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	late := time.AfterFunc(30*time.Second, func() { _ = pipe.Close() })
	_, _ = io.Copy(io.Discard, output)
	if !late.Stop() {
		t.Error("a process is left behind")
	}
	_ = caller.Wait()
	if _, err := os.Stat(dir); !os.IsNotExist(err) {
		t.Errorf("the directory is left behind: %v", err)
	}
}

func TestSupervisorRejectsNonEmptyDirectory(t *testing.T) {
	file := filepath.Join(t.TempDir(), "precious")
	if err := os.WriteFile(file, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if err := superviseProvider("absent", filepath.Dir(file), false); err == nil {
		t.Error("the supervisor accepts it")
	}
	if _, err := os.Stat(file); err != nil {
		t.Error(err)
	}
}

func TestProxyCountsAndRejectsAllButTheToken(t *testing.T) {
	process := &Process{dir: t.TempDir()}
	proxy, err := startProxy(process.dir)
	if err != nil {
		t.Fatal(err)
	}
	defer proxy.close()
	tokenURL, err := process.TokenURL()
	if err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct {
		method, target   string
		status, attempts int
	}{
		{http.MethodGet, tokenURL, http.StatusOK, 0},
		{http.MethodGet, "http://example.invalid" + tokenPath, http.StatusForbidden, 1},
		{http.MethodConnect, "example.invalid:443", http.StatusForbidden, 2},
	} {
		response := httptest.NewRecorder()
		proxy.ServeHTTP(response, httptest.NewRequest(test.method, test.target, nil))
		hasToken := strings.Contains(response.Body.String(), "access_token")
		if response.Code != test.status || process.Attempts() != test.attempts || hasToken != (test.status == http.StatusOK) {
			t.Errorf("%s: status %d after %d attempts: %s", test.target, response.Code, process.Attempts(), response.Body)
		}
	}
}
