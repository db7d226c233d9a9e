package installed

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/mod/sumdb/dirhash"

	"github.com/hclconsole/hclconsole/internal/vfs"
)

// timestampResolution is the age that a file's change time must have for a later write to alter it. FAT has a resolution of two
// seconds.
const timestampResolution = 2 * time.Second

// Verify checks every file of the package against the lock file, and returns the hash that matched.
//
// Hashing the aws provider takes a second, so the hash is cached under a fingerprint of each file's device, inode, size and
// change time. Unlike the modification time, the change time cannot be set: any write or replacement updates it. The cached hash
// is compared with the lock file every time.
func (p Package) Verify(ctx context.Context, cache Cache) (string, error) {
	if !slices.ContainsFunc(p.Hashes, func(hash string) bool { return strings.HasPrefix(hash, "h1:") }) {
		return "", errors.New("the lock file has no h1: checksum for it")
	}
	began := time.Now()
	before, err := computeFingerprint(p.Dir)
	if err != nil {
		return "", err
	}
	if cachedHash := string(cache.Load(before.key)); before.isReliable && cachedHash != "" && slices.Contains(p.Hashes, cachedHash) {
		return cachedHash, nil
	}
	hash, err := dirhash.Hash1(before.files, func(name string) (io.ReadCloser, error) {
		file, err := os.Open(filepath.Join(p.Dir, name))
		return cancellable{ctx, file}, err
	})
	if err != nil {
		return "", err
	}
	if after, err := computeFingerprint(p.Dir); err != nil || after.key != before.key {
		return "", errors.New("its files changed while they were being checked")
	}
	if !slices.Contains(p.Hashes, hash) {
		return "", fmt.Errorf("the files in %s match no checksum in the lock file", p.Dir)
	}
	if before.isReliable && began.Sub(before.changed) > timestampResolution {
		cache.Store(before.key, []byte(hash))
	}
	return hash, nil
}

// fingerprint identifies the current state of a package's files without reading them.
type fingerprint struct {
	files []string
	key   string
	// isReliable is false on systems that have no change time.
	isReliable bool
	changed    time.Time
}

func computeFingerprint(dir string) (fingerprint, error) {
	files, err := dirhash.DirFiles(dir, "")
	if err != nil {
		return fingerprint{}, err
	}
	s := fingerprint{files: files, isReliable: true}
	var text strings.Builder
	for _, name := range files {
		path := filepath.Join(dir, name)
		info, err := os.Stat(path)
		if err != nil {
			return fingerprint{}, err
		}
		if !info.Mode().IsRegular() {
			return fingerprint{}, fmt.Errorf("%s is not a regular file", path)
		}
		inode, changed, ok := statInode(path)
		s.isReliable = s.isReliable && ok
		if changed.After(s.changed) {
			s.changed = changed
		}
		fmt.Fprintf(&text, "%q %q %s %d %d %d\n", dir, name, inode, info.Size(), info.ModTime().UnixNano(), changed.UnixNano())
	}
	s.key = text.String()
	return s, nil
}

type cancellable struct {
	ctx context.Context
	io.ReadCloser
}

func (c cancellable) Read(buffer []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	return c.ReadCloser.Read(buffer)
}

// Cache is a directory for data about a package that is slow to compute. The empty Cache stores nothing. It is only an
// optimization, so its errors are ignored.
type Cache string

// NewCache returns the cache under dir, or under the user's cache directory if dir is "".
func NewCache(dir string) Cache {
	if dir == "" {
		user, err := os.UserCacheDir()
		if err != nil {
			return ""
		}
		dir = filepath.Join(user, "hclconsole")
	}
	return Cache(filepath.Join(dir, "providers-v1"))
}

// Load returns nil if there is no such entry, or if it is damaged.
func (c Cache) Load(key string) []byte {
	if c == "" {
		return nil
	}
	stored, _ := os.ReadFile(c.path(key))
	if len(stored) < sha256.Size || sha256.Sum256(stored[sha256.Size:]) != [sha256.Size]byte(stored) {
		return nil
	}
	return stored[sha256.Size:]
}

// Store writes the data after its checksum, so that Load can detect a damaged entry.
func (c Cache) Store(key string, data []byte) {
	if c != "" && os.MkdirAll(string(c), 0o700) == nil {
		sum := sha256.Sum256(data)
		_ = vfs.WriteFile(c.path(key), append(sum[:], data...), 0o600)
	}
}

func (c Cache) path(key string) string {
	sum := sha256.Sum256([]byte(key))
	return filepath.Join(string(c), hex.EncodeToString(sum[:]))
}
