package release

// Emulated returns the release whose behaviour r gets: r itself, or the newest known one if r is newer.
func (r Release) Emulated() Release {
	if r.IsNewerThanKnown() {
		return r.Newest()
	}
	return r
}
