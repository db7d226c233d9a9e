// Package plugintest is a tiny real provider for tests, built on terraform-plugin-framework.
// The test's own binary serves as its program, so nothing has to be compiled or downloaded.
package plugintest

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"golang.org/x/mod/sumdb/dirhash"

	"github.com/hclconsole/hclconsole/internal/provider/plugin/sandbox"
)

const programPrefix = "terraform-provider-"

// Main returns immediately, unless this process was started as a supervisor or as the provider. TestMain calls it first.
func Main() {
	sandbox.Main()
	name, isProvider := strings.CutPrefix(filepath.Base(os.Args[0]), programPrefix)
	if !isProvider {
		return
	}
	typeName, version, _ := strings.Cut(name, "_v")
	options := providerserver.ServeOpts{Address: "example.com/test/" + typeName, ProtocolVersion: int(version[0] - '0')}
	if err := providerserver.Serve(context.Background(), func() provider.Provider { return &tiny{typeName: typeName} }, options); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(0)
}

// Install does for the module in dir what terraform init would, and returns the path of the program. The provider is
// hashicorp/TYPE in release PROTOCOL.0.0, and its types are TYPE_thing and the data source TYPE_partition.
func Install(dir, typeName string, protocol int) (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	return InstallProgram(dir, typeName, protocol, self)
}

// InstallProgram is Install with another executable in place of the test binary.
func InstallProgram(dir, typeName string, protocol int, executable string) (string, error) {
	source, version := "registry.terraform.io/hashicorp/"+typeName, fmt.Sprintf("%d.0.0", protocol)
	packageDir := filepath.Join(dir, ".terraform", "providers", source, version, runtime.GOOS+"_"+runtime.GOARCH)
	if err := os.MkdirAll(packageDir, 0o755); err != nil {
		return "", err
	}
	program := filepath.Join(packageDir, programPrefix+typeName+"_v"+version)
	if runtime.GOOS == "windows" {
		program += ".exe"
	}
	if err := os.Symlink(executable, program); err != nil {
		return "", err
	}
	hash, err := dirhash.HashDir(packageDir, "", dirhash.Hash1)
	if err != nil {
		return "", err
	}
	lock := fmt.Appendf(nil, "provider %q {\n  version = %q\n  hashes  = [%q]\n}\n", source, version, hash)
	return program, os.WriteFile(filepath.Join(dir, ".terraform.lock.hcl"), lock, 0o644)
}
