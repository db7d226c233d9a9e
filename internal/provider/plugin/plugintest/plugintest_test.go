package plugintest

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"golang.org/x/mod/sumdb/dirhash"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/provider/plugin/client"
)

func TestMain(m *testing.M) {
	Main()
	os.Exit(m.Run())
}

func TestInstalledProviderIsLockedAndResponds(t *testing.T) {
	for _, protocol := range []int{5, 6} {
		dir := t.TempDir()
		program, err := Install(dir, "acme", protocol)
		if err != nil {
			t.Fatal(err)
		}
		lock, _ := os.ReadFile(filepath.Join(dir, ".terraform.lock.hcl"))
		hash, err := dirhash.HashDir(filepath.Dir(program), "", dirhash.Hash1)
		if err != nil || !strings.Contains(string(lock), hash) || !strings.Contains(string(lock), fmt.Sprintf(`"%d.0.0"`, protocol)) {
			t.Errorf("the checksum is %s (%v), and the lock file:\n%s", hash, err, lock)
		}
		running, err := client.Start(t.Context(), program)
		if err != nil {
			t.Fatal(err)
		}
		described, err := running.GetSchema(t.Context())
		running.Close()
		if err != nil {
			t.Fatal(err)
		}
		if got := slices.Concat(described.Types(addr.Managed), described.Types(addr.Data)); !slices.Equal(got, []string{"acme_thing", "acme_partition"}) {
			t.Errorf("protocol %d: got %q", protocol, got)
		}
	}
}

// The sandbox tests would pass vacuously if the provider never made its requests.
func TestFetchUsesTheProxyAndDialDoesNot(t *testing.T) {
	listen := func(requests *atomic.Int32) string {
		server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { requests.Add(1) }))
		t.Cleanup(server.Close)
		return server.URL
	}
	var direct, proxied atomic.Int32
	target := listen(&direct)
	t.Setenv("HTTP_PROXY", listen(&proxied))
	misbehave("fetch " + target)
	if direct.Load() != 0 || proxied.Load() != 1 {
		t.Errorf("fetch made %d direct requests and %d through the proxy", direct.Load(), proxied.Load())
	}
	misbehave("dial " + target)
	if direct.Load() != 1 || proxied.Load() != 1 {
		t.Errorf("fetch and dial made %d direct requests and %d through the proxy", direct.Load(), proxied.Load())
	}
}
