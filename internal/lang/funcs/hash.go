package funcs

import (
	"crypto/md5"
	"crypto/rsa"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/hex"
	"errors"
	"hash"

	"github.com/google/uuid"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"golang.org/x/crypto/bcrypt"
	"golang.org/x/crypto/ssh"

	"github.com/hclconsole/hclconsole/internal/limit"
)

func hashEntries() []entry {
	return []entry{
		{"base64sha256(string) string", "The SHA-256 digest in Base64.", hashString(sha256.New, toBase64)},
		{"base64sha512(string) string", "The SHA-512 digest in Base64.", hashString(sha512.New, toBase64)},
		{"bcrypt(string, cost) string", "A password hash with a new random salt each time, so unknown at plan. The cost defaults to 10.", bcryptFunction},
		{"filebase64sha256(path) string", "The SHA-256 digest of a file in Base64.", hashFile(sha256.New, toBase64)},
		{"filebase64sha512(path) string", "The SHA-512 digest of a file in Base64.", hashFile(sha512.New, toBase64)},
		{"filemd5(path) string", "The MD5 digest of a file in hexadecimal.", hashFile(md5.New, hex.EncodeToString)},
		{"filesha1(path) string", "The SHA-1 digest of a file in hexadecimal.", hashFile(sha1.New, hex.EncodeToString)},
		{"filesha256(path) string", "The SHA-256 digest of a file in hexadecimal.", hashFile(sha256.New, hex.EncodeToString)},
		{"filesha512(path) string", "The SHA-512 digest of a file in hexadecimal.", hashFile(sha512.New, hex.EncodeToString)},
		{"md5(string) string", "The MD5 digest in hexadecimal.", hashString(md5.New, hex.EncodeToString)},
		{
			"rsadecrypt(ciphertext, key) string", "Decrypts Base64 RSA ciphertext, padded as in PKCS #1 v1.5, with a PEM private key.",
			defineFunction(cty.String, rsaDecrypt, stringParams("ciphertext", "privatekey")...),
		},
		{"sha1(string) string", "The SHA-1 digest in hexadecimal.", hashString(sha1.New, hex.EncodeToString)},
		{"sha256(string) string", "The SHA-256 digest in hexadecimal.", hashString(sha256.New, hex.EncodeToString)},
		{"sha512(string) string", "The SHA-512 digest in hexadecimal.", hashString(sha512.New, hex.EncodeToString)},
		{"uuid() string", "A new random UUID each time, so unknown at plan.", uuidFunction},
		{
			"uuidv5(namespace, name) string", "The UUID that a name always has within a namespace: dns, url, oid, x500 or a UUID.",
			defineFunction(cty.String, uuidV5, stringParams("namespace", "name")...),
		},
	}
}

func hashString(newHash func() hash.Hash, write func([]byte) string) builder {
	return defineStringFunction("str", func(s string) (string, error) {
		h := newHash()
		h.Write([]byte(s))
		return write(h.Sum(nil)), nil
	})
}

// maxHashedBytes is far above the limit on reading a file, since hashing keeps
// nothing in memory and modules hash large archives.
const maxHashedBytes = 1 << 30

func hashFile(newHash func() hash.Hash, write func([]byte) string) builder {
	return func(t *Table) function.Function {
		return newPathFunction(cty.String, func(args []cty.Value) (cty.Value, error) {
			h := newHash()
			if err := t.copyFile(h, args[0], maxHashedBytes); err != nil {
				return cty.NilVal, err
			}
			return cty.StringVal(write(h.Sum(nil))), nil
		}, "path")
	}
}

// newImpureFunction returns a function that runs only in the console.
func (t *Table) newImpureFunction(s *function.Spec) function.Function {
	if t.options.Phase != Console {
		return function.Unpredictable(function.New(s))
	}
	return function.New(s)
}

// maxBcryptCost takes about two seconds; each step up doubles the time.
const maxBcryptCost = 15

func bcryptFunction(t *Table) function.Function {
	s := newSpec(cty.String, bcryptHash, param("str", cty.String))
	s.VarParam = new(param("cost", cty.Number))
	return t.newImpureFunction(s)
}

func bcryptHash(args []cty.Value) (cty.Value, error) {
	cost := bcrypt.DefaultCost
	if len(args) > 2 {
		return cty.NilVal, errors.New("it takes a string and at most one cost")
	}
	if len(args) == 2 {
		var err error
		cost, err = readInt(args, 1)
		if err != nil {
			return cty.NilVal, errors.New("the cost must be a whole number")
		}
	}
	if cost > maxBcryptCost && cost <= bcrypt.MaxCost {
		return cty.NilVal, limit.Exceeded("bcrypt cost", "a cost above %d takes too long", maxBcryptCost)
	}
	hashed, err := bcrypt.GenerateFromPassword([]byte(args[0].AsString()), cost)
	return newStringResult(string(hashed), err)
}

func uuidFunction(t *Table) function.Function {
	return t.newImpureFunction(newSpec(cty.String, func([]cty.Value) (cty.Value, error) {
		id, err := uuid.NewRandom()
		return newStringResult(id.String(), err)
	}))
}

func uuidV5(args []cty.Value) (cty.Value, error) {
	named := map[string]uuid.UUID{"dns": uuid.NameSpaceDNS, "url": uuid.NameSpaceURL, "oid": uuid.NameSpaceOID, "x500": uuid.NameSpaceX500}
	namespace, found := named[args[0].AsString()]
	if !found {
		var err error
		namespace, err = uuid.Parse(args[0].AsString())
		if err != nil {
			return cty.NilVal, errors.New("the namespace must be dns, url, oid, x500 or a UUID")
		}
	}
	return cty.StringVal(uuid.NewSHA1(namespace, []byte(args[1].AsString())).String()), nil
}

func rsaDecrypt(args []cty.Value) (cty.Value, error) {
	ciphertext, err := fromBase64(args[0].AsString())
	if err != nil {
		return cty.NilVal, function.NewArgError(0, err)
	}
	parsed, err := ssh.ParseRawPrivateKey([]byte(args[1].AsString()))
	key, isRSA := parsed.(*rsa.PrivateKey)
	if err != nil || !isRSA {
		return cty.NilVal, function.NewArgErrorf(1, "an RSA private key in PEM form, without a passphrase, is required")
	}
	plaintext, err := rsa.DecryptPKCS1v15(nil, key, ciphertext) //nolint:staticcheck // the function is defined by this padding
	if err != nil {
		return cty.NilVal, errors.New("this key does not decrypt the ciphertext")
	}
	return cty.StringVal(string(plaintext)), nil
}
