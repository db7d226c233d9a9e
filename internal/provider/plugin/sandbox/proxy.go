package sandbox

import (
	"encoding/base64"
	"encoding/json/v2"
	"errors"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"time"
)

// ZeroGUID is the Azure tenant, client and object ID in the placeholder token.
const ZeroGUID = "00000000-0000-0000-0000-000000000000"

const tokenPath = "/token"

// proxy counts and rejects every request. It also serves an unsigned token, without which azurerm cannot be configured.
type proxy struct {
	listener net.Listener
	// attempts grows by one byte for each request.
	attempts *os.File
}

func startProxy(dir string) (*proxy, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	attempts, err := os.OpenFile(filepath.Join(dir, attemptsFile), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	if err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	p := &proxy{listener: listener, attempts: attempts}
	server := &http.Server{Handler: p, ReadHeaderTimeout: time.Minute}
	go func() { _ = server.Serve(listener) }()
	return p, os.WriteFile(filepath.Join(dir, addressFile), []byte(listener.Addr().String()), 0o600)
}

func (p *proxy) close() {
	_ = p.listener.Close()
	_ = p.attempts.Close()
}

func (p *proxy) environment() []string {
	var env []string
	for _, name := range []string{"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "http_proxy", "https_proxy", "all_proxy"} {
		env = append(env, name+"=http://"+p.listener.Addr().String())
	}
	return env
}

func (p *proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Host == p.listener.Addr().String() && r.URL.Path == tokenPath {
		serveToken(w)
		return
	}
	_, _ = p.attempts.WriteString(".")
	http.Error(w, "hclconsole runs providers offline", http.StatusForbidden)
}

func serveToken(w http.ResponseWriter) {
	const lifetime = 365 * 24 * time.Hour
	encode := base64.RawURLEncoding.EncodeToString
	expiry := time.Now().Add(lifetime).Unix()
	// Strings and integers always encode.
	claims, _ := json.Marshal(map[string]any{"oid": ZeroGUID, "tid": ZeroGUID, "appid": ZeroGUID, "idtyp": "app", "exp": expiry})
	token := encode([]byte(`{"alg":"none"}`)) + "." + encode(claims) + "."
	w.Header().Set("Content-Type", "application/json")
	// A write fails only if the provider has disconnected.
	_ = json.MarshalWrite(w, map[string]any{
		"access_token": token, "token_type": "Bearer", "expires_in": int64(lifetime.Seconds()), "expires_on": expiry,
	}, json.StringifyNumbers(true))
}
