//go:build unix

package installed

import (
	"fmt"
	"time"

	"golang.org/x/sys/unix"
)

func statInode(path string) (inode string, changed time.Time, ok bool) {
	var stat unix.Stat_t
	err := unix.Stat(path, &stat)
	return fmt.Sprint(stat.Dev, stat.Ino), time.Unix(stat.Ctim.Unix()), err == nil
}
