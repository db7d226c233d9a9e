package schema

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/go-version"
)

// FindNearestVersion returns the best substitute for requested among versions: the newest of its major version, else of the nearest major.
// If requested is "", it returns the newest of all. It returns "" if versions is empty.
func FindNearestVersion(versions []string, requested string) string {
	if len(versions) == 0 {
		return ""
	}
	return rankVersions(versions, requested, nil)[0]
}

// rankVersions orders versions by how well they substitute for the release that the module would install: the requested majors
// first, newest first, then the others by their distance from those. Without a lock or constraints the newest comes first.
func rankVersions(versions []string, locked string, constraints []string) []string {
	if len(versions) < 2 {
		return versions
	}
	requested := []int{parseVersion(locked)[0]}
	if locked == "" {
		requested = findAllowedMajors(constraints, versions)
	}
	distance := func(v string) int {
		nearest, major := -1, parseVersion(v)[0]
		for _, expected := range requested {
			if d := max(expected-major, major-expected); nearest < 0 || d < nearest {
				nearest = d
			}
		}
		return nearest
	}
	return slices.SortedFunc(slices.Values(versions), func(a, b string) int {
		return cmp.Or(cmp.Compare(distance(a), distance(b)), compareVersions(b, a))
	})
}

// findAllowedMajors returns the majors in which some version meets every constraint. "~> 5.31.0" allows major 5 although the
// bundled 5 is later, so versions at and just after each bound are tried too.
func findAllowedMajors(constraints, versions []string) []int {
	all := parseConstraints(constraints)
	if len(all) == 0 {
		return nil
	}
	trials := slices.Clone(versions)
	for _, constraint := range all {
		bound := strings.TrimLeft(constraint.String(), "<>=!~ v")
		n := parseVersion(bound)
		trials = append(trials, bound, fmt.Sprintf("%d.%d.%d", n[0], n[1], n[2]+1), fmt.Sprintf("%d.0.0", n[0]))
	}
	var majors []int
	for _, trial := range trials {
		if v, err := version.NewVersion(trial); err == nil && meetsAll(v, all) {
			majors = append(majors, v.Segments()[0])
		}
	}
	return majors
}

// parseConstraints splits provider version constraints into their terms, and skips a malformed term.
func parseConstraints(constraints []string) version.Constraints {
	var all version.Constraints
	for term := range strings.SplitSeq(strings.Join(constraints, ","), ",") {
		term = strings.TrimSpace(term)
		if term == "" {
			continue
		}
		if strings.HasPrefix(term, "~>") && !strings.Contains(term, ".") {
			term += ".0" // For providers "~> 5" stays within 5; the library would let it go on.
		}
		if parsed, err := version.NewConstraint(term); err == nil {
			all = append(all, parsed...)
		}
	}
	return all
}

// meetsAll lets a prerelease that one term selects pass the ranges of the others, as Terraform does. The library rejects it from every range.
func meetsAll(v *version.Version, terms version.Constraints) bool {
	return !slices.ContainsFunc(terms, func(term *version.Constraint) bool {
		return !term.Check(v) && (v.Prerelease() == "" || term.Prerelease() || !term.Check(v.Core()))
	})
}

// MeetsConstraint reports whether a provider's version meets a constraint. It is true for a malformed version.
func MeetsConstraint(providerVersion, constraint string) bool {
	v, err := version.NewVersion(providerVersion)
	return err != nil || meetsAll(v, parseConstraints([]string{constraint}))
}

// CanMeetConstraints reports whether some version number, published or not, meets all of a provider's constraints, which are well formed.
func CanMeetConstraints(constraints []string) bool {
	return len(findAllowedMajors(constraints, []string{"0.0.0"})) > 0
}

// parseVersion returns the major, minor and patch of v, with 0 for a missing part. It avoids the version library, which compiles
// regular expressions on first use.
func parseVersion(v string) [3]int {
	var numbers [3]int
	release, _, _ := strings.Cut(v, "-")
	for i, part := range strings.SplitN(release, ".", len(numbers)) {
		numbers[i], _ = strconv.Atoi(part)
	}
	return numbers
}

func compareVersions(a, b string) int {
	x, y := parseVersion(a), parseVersion(b)
	return slices.Compare(x[:], y[:])
}

// isNear reports whether v is of the requested major, and not older than a locked version.
func isNear(v, locked string, constraints []string) bool {
	major := parseVersion(v)[0]
	if locked != "" {
		return major == parseVersion(locked)[0] && compareVersions(v, locked) >= 0
	}
	return len(constraints) == 0 || slices.Contains(findAllowedMajors(constraints, []string{v}), major)
}
