package client

import (
	"crypto/sha256"

	"google.golang.org/protobuf/proto"
)

// maxCachedResponses bounds the cache. A response has a few kilobytes.
const maxCachedResponses = 10_000

// responseCache holds the responses of calls without network attempts. A nil responseCache is disabled.
type responseCache map[[sha256.Size]byte]proto.Message

// ResetCache enables the caching of responses, and drops those cached so far. The modes of a check make mostly the same calls,
// and a plan validates what has just been validated.
func (c *Client) ResetCache() {
	c.callMu.Lock()
	defer c.callMu.Unlock()
	c.responseCache = responseCache{}
}

// lookUp fills in response if it is cached. Otherwise it returns a function that stores response once it is received.
func (m responseCache) lookUp(name string, request, response proto.Message) (store func(), found bool) {
	if m == nil {
		return func() {}, false
	}
	encoded, err := proto.MarshalOptions{Deterministic: true}.MarshalAppend([]byte(name), request)
	if err != nil {
		return func() {}, false
	}
	key := sha256.Sum256(encoded)
	if m[key] != nil {
		proto.Merge(response, m[key])
		return nil, true
	}
	return func() {
		if len(m) == maxCachedResponses {
			clear(m)
		}
		m[key] = response
	}, false
}
