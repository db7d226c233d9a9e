package installed

import "time"

// statInode returns false, because on Windows a program can set every timestamp of a file.
func statInode(string) (inode string, changed time.Time, ok bool) { return "", time.Time{}, false }
